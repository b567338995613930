// main_job GRAPH LAST_FRAME FILE: writes the scene, and prints where its bodies end up.
#include <cstdio>
#include <scree/scree.hpp>

int main(int count, char** arguments) {
  if (count != 4) return 2;
  scree::Instance instance(scree::Program::from_file(arguments[1]));
  instance.write({{arguments[3]}}, 1, std::stoi(arguments[2]));
  for (const auto [x, y, z] :
       instance.output<scree::Geometry>("scene").get<scree::Vector>("position", "physics"))
    std::printf("%.9g\n%.9g\n%.9g\n", x, y, z);
}
