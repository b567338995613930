#include "tools/view/server/http.hpp"

// Boost.Asio 1.74 uses this without including it.
#include <utility>
// Its own headers.
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>
#include <random>
#include <set>

#include "core/base/error.hpp"
#include "tools/view/assets.hpp"

namespace scree::view {
namespace {

namespace asio = boost::asio;
namespace http = boost::beast::http;
using Tcp = asio::ip::tcp;
using Code = boost::system::error_code;
using Request = http::request<http::empty_body>;
/// One type for all handlers, so that Beast's operations are compiled once.
using Then = std::function<void(Code, size_t)>;

class Socket;

struct Site {
  std::string token;
  int port = 0;
  std::function<Receive(Send)> connect;
  std::set<Socket*> sockets;
};

/// Its time does not tell how much of a guess was right.
bool is_same_secret(std::string_view guess, std::string_view secret) {
  if (guess.size() != secret.size()) return false;
  unsigned difference = 0;
  for (size_t i = 0; i < secret.size(); ++i) difference |= static_cast<unsigned char>(guess[i] ^ secret[i]);
  return difference == 0;
}

/// Empty if the request is let in. The Host shuts out a site whose name was pointed at this machine.
std::string refusal_of(const Request& request, std::string_view query, const Site& site) {
  const std::string host(request[http::field::host]), port = ":" + std::to_string(site.port);
  if (host != "127.0.0.1" + port && host != "localhost" + port)
    return "scree view answers only as 127.0.0.1" + port + " and localhost" + port + ".\n";
  if (request.count(http::field::origin) > 0 && request[http::field::origin] != "http://" + host)
    return "scree view does not answer other sites.\n";
  if (!is_same_secret(query, "token=" + site.token))
    return "This link lacks the token of the scree view that is running. Open the one that it printed.\n";
  return {};
}

class Socket : public std::enable_shared_from_this<Socket> {
 public:
  Socket(Tcp::socket socket, Site& site) : stream_(std::move(socket)), site_(site) {
    site_.sockets.insert(this);
  }
  ~Socket() { site_.sockets.erase(this); }

  void accept(const Request& request) {
    stream_.read_message_max(longest_message);
    stream_.auto_fragment(false);
    stream_.async_accept(request, [self = shared_from_this()](Code problem) {
      if (!problem) self->start();
    });
  }

  void close() {
    receive_ = nullptr;
    Code ignored;
    stream_.next_layer().close(ignored);
  }

 private:
  void start() {
    receive_ = site_.connect(
        [weak = weak_from_this(), executor = stream_.get_executor()](std::string bytes, bool is_binary) {
          asio::post(executor, [weak, bytes = std::move(bytes), is_binary]() mutable {
            if (const auto self = weak.lock()) self->queue(std::move(bytes), is_binary);
          });
        });
    read();
  }

  void read() {
    stream_.async_read(buffer_, Then([self = shared_from_this()](Code problem, size_t size) {
                         if (problem || !self->receive_) return self->close();
                         self->receive_({static_cast<const char*>(self->buffer_.data().data()), size});
                         self->buffer_ = {};
                         self->read();
                       }));
  }

  void queue(std::string bytes, bool is_binary) {
    // A tab that was frozen is told all anew when it connects again.
    constexpr size_t most_unread = 10'000;
    if (outgoing_.size() > most_unread) return close();
    outgoing_.emplace_back(std::move(bytes), is_binary);
    if (outgoing_.size() == 1) write();
  }

  void write() {
    stream_.binary(outgoing_.front().second);
    stream_.async_write(asio::buffer(outgoing_.front().first),
                        Then([self = shared_from_this()](Code problem, size_t /*size*/) {
                          if (problem) return;
                          self->outgoing_.pop_front();
                          if (!self->outgoing_.empty()) self->write();
                        }));
  }

  boost::beast::websocket::stream<Tcp::socket, false> stream_;
  Site& site_;
  boost::beast::flat_buffer buffer_;
  std::deque<std::pair<std::string, bool>> outgoing_;
  Receive receive_;
};

/// One request and its answer.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(Tcp::socket socket, Site& site)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor(), std::chrono::seconds(30)),
        site_(site) {}

  void start() {
    deadline_.async_wait([weak = weak_from_this()](Code problem) {
      if (const auto self = weak.lock(); self && !problem) self->socket_.close(problem);
    });
    // Cookies are not by port, so other programs' come here too.
    parser_.header_limit(64U << 10U);
    http::async_read(socket_, buffer_, parser_,
                     Then([self = shared_from_this()](Code problem, size_t /*size*/) {
                       if (!problem) return self->route(self->parser_.get());
                       self->answer(http::status::bad_request, "text/plain", problem.message() + "\n");
                     }));
  }

 private:
  void route(const Request& request) {
    const std::string target(request.target());
    const size_t mark = std::min(target.find('?'), target.size());
    const std::string path = target.substr(0, mark), query = target.substr(std::min(mark + 1, target.size()));
    if (const std::string refusal = refusal_of(request, query, site_); !refusal.empty())
      return answer(http::status::forbidden, "text/plain", refusal);
    if (request.method() != http::verb::get)
      return answer(http::status::method_not_allowed, "text/plain", "");
    if (path == "/socket") return std::make_shared<Socket>(std::move(socket_), site_)->accept(request);
    if (path == "/main.js") return answer(http::status::ok, "text/javascript", std::string(asset("main.js")));
    if (path == "/main.css") return answer(http::status::ok, "text/css", std::string(asset("main.css")));
    if (path != "/") return answer(http::status::not_found, "text/plain", "There is no such page.\n");
    answer(http::status::ok, "text/html",
           fmt::format(
               R"(<!doctype html><html lang="en"><title>Scree</title><link rel="icon" href="data:,">)"
               R"(<meta name="viewport" content="width=device-width">)"
               R"(<link rel="stylesheet" href="/main.css?{0}"><script defer src="/main.js?{0}"></script>)"
               "<body></body></html>\n",
               query));
  }

  void answer(http::status status, const std::string& type, std::string body) {
    response_.result(status);
    response_.keep_alive(false);
    response_.set(http::field::content_type, type + "; charset=utf-8");
    response_.set(http::field::cache_control, "no-store");
    response_.set("Referrer-Policy", "no-referrer");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("Content-Security-Policy",
                  fmt::format("default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; "
                              "img-src data: blob:; connect-src ws://127.0.0.1:{0} ws://localhost:{0}; "
                              "frame-ancestors 'none'; base-uri 'none'; form-action 'none'",
                              site_.port));
    response_.body() = std::move(body);
    response_.prepare_payload();
    http::async_write(socket_, response_, Then([self = shared_from_this()](Code problem, size_t /*size*/) {
                        self->socket_.shutdown(Tcp::socket::shutdown_send, problem);
                      }));
  }

  Tcp::socket socket_;
  asio::steady_timer deadline_;
  Site& site_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::empty_body> parser_;
  http::response<http::string_body> response_;
};

}  // namespace

struct HttpServer::Private {
  Code listen(int port) {
    Code problem;
    acceptor = Tcp::acceptor(context, Tcp::v4());
    acceptor.set_option(Tcp::acceptor::reuse_address(true));
    acceptor.bind({asio::ip::address_v4::loopback(), static_cast<uint16_t>(port)}, problem);
    if (!problem) acceptor.listen(Tcp::acceptor::max_listen_connections, problem);
    return problem;
  }

  void accept() {
    is_accepting = true;
    acceptor.async_accept([this](Code problem, Tcp::socket socket) {
      // Out of descriptors, it would fail again at once.
      is_accepting = !problem;
      if (problem) return;
      socket.set_option(Tcp::no_delay(true), problem);
      std::make_shared<Exchange>(std::move(socket), site)->start();
      accept();
    });
  }

  Site site;
  asio::io_context context{1};
  Tcp::acceptor acceptor{context};
  bool is_accepting = false;
};

HttpServer::HttpServer(std::optional<int> port) : private_(std::make_unique<Private>()) {
  // The same port each time lets a tab that was left open find the next server.
  constexpr int usual = 7273, tries = 20;
  Code problem = private_->listen(port.value_or(usual));
  for (int i = 1; problem && !port && i <= tries; ++i) problem = private_->listen(i < tries ? usual + i : 0);
  if (problem) {
    throw Error(fmt::format("cannot listen on port {}: {}", port.value_or(0), problem.message()),
                "choose another with --port, or leave that out");
  }
  private_->site.port = private_->acceptor.local_endpoint().port();
  std::random_device random("/dev/urandom");
  for (int i = 0; i < 4; ++i) private_->site.token += fmt::format("{:08x}", random());
}

HttpServer::~HttpServer() {
  for (Socket* socket : private_->site.sockets) socket->close();
}

std::string HttpServer::link() const {
  return fmt::format("http://127.0.0.1:{}/?token={}", private_->site.port, private_->site.token);
}

void HttpServer::run(std::function<Receive(Send)> connect, const std::function<bool()>& goes_on) {
  private_->site.connect = std::move(connect);
  const auto work = asio::make_work_guard(private_->context);
  while (goes_on()) {
    if (!private_->is_accepting) private_->accept();
    private_->context.run_for(std::chrono::milliseconds(100));
  }
}

}  // namespace scree::view
