// A game loop that steps a graph and steers a force: game_loop magnet.yaml
#include <cmath>
#include <cstdio>
#include <scree/scree.hpp>

namespace {

/// Stands in for the player, who walks a quarter of a circle in each second.
scree::Vector player_at(double seconds) {
  const auto angle = static_cast<float>(seconds * std::acos(0.0));
  return {2 * std::cos(angle), 2 * std::sin(angle), 0};
}

/// Stands in for the renderer.
void draw(int frame, const scree::View<scree::Vector>& positions) {
  float x = 0, y = 0;
  for (const scree::Vector position : positions) {
    x += position.x / static_cast<float>(positions.size());
    y += position.y / static_cast<float>(positions.size());
  }
  std::printf("frame %d: %zu balls around %.9g %.9g\n", frame, positions.size(), x, y);
}

}  // namespace

int main(int count, char** arguments) try {
  const auto program = scree::Program::from_file(count > 1 ? arguments[1] : "magnet.yaml");
  scree::Instance game(program);

  for (int frame = program.start_frame(); frame <= program.end_frame(); ++frame) {
    game.set_from(frame, "magnet", player_at(frame / program.fps()));
    const auto balls = game.evaluate(frame).output<scree::Geometry>("balls");
    if (frame % 60 == 0) draw(frame, balls.get<scree::Vector>("position"));
  }

  // The steering was recorded, so an instant replay shows what the player saw.
  draw(120, game.evaluate(120).output<scree::Geometry>("balls").get<scree::Vector>("position"));
} catch (const scree::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return error.status;
}
