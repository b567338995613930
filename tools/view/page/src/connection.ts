// The page's line to `scree view`: requests with answers, and events. It connects again after a loss.

interface Waiting {
  resolve(answer: never): void;
  reject(problem: Error): void;
}

/** The server refuses a longer message. */
const longestMessage = 40 << 20;

export class Connection {
  online = false;
  private socket: WebSocket | null = null;
  private nextId = 1;
  private readonly waiting = new Map<number, Waiting>();
  private readonly handlers = new Map<string, ((data: never) => void)[]>();
  private token = new URLSearchParams(location.search).get("token") ?? "";
  private readonly tabs = new BroadcastChannel("scree-token");

  constructor() {
    // A server that was started again has a new token, which the tab that it opens passes on to older ones.
    this.tabs.onmessage = ({ data }: MessageEvent<string>) => {
      if (!this.online) this.token = data;
    };
    this.connect();
  }

  /** Beside the server's events there are "open", "close", and "scene" with an ArrayBuffer. */
  on<T = void>(event: string, handler: (data: T) => void): void {
    this.handlers.set(event, [...(this.handlers.get(event) ?? []), handler]);
  }

  request<T = object>(op: string, args: object = {}): Promise<T> {
    if (!this.online) return Promise.reject(new Error("the server has stopped"));
    const id = this.nextId++;
    const message = JSON.stringify({ id, op, ...args });
    if (new Blob([message]).size > longestMessage)
      return Promise.reject(new Error("it is too large to send"));
    this.socket?.send(message);
    return new Promise((resolve, reject) => this.waiting.set(id, { resolve, reject }));
  }

  /** A path on the server, with the token. */
  link(path: string): string {
    return `${path}?token=${encodeURIComponent(this.token)}`;
  }

  private emit(event: string, data?: unknown): void {
    for (const handler of this.handlers.get(event) ?? []) handler(data as never);
  }

  private connect(): void {
    const socket = (this.socket = new WebSocket(`ws://${location.host}${this.link("/socket")}`));
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      this.online = true;
      this.tabs.postMessage(this.token);
      history.replaceState(null, "", this.link("/") + location.hash);
      this.emit("open");
    };
    socket.onmessage = ({ data }: MessageEvent<string | ArrayBuffer>) =>
      typeof data === "string" ? this.receive(data) : this.emit("scene", data);
    socket.onclose = () => {
      const wasOnline = this.online;
      this.online = false;
      for (const { reject } of this.waiting.values()) reject(new Error("the server has stopped"));
      this.waiting.clear();
      if (wasOnline) this.emit("close");
      setTimeout(() => this.connect(), 500);
    };
  }

  private receive(text: string): void {
    const message = JSON.parse(text) as { event?: string; id: number; error?: string };
    if (message.event !== undefined) return this.emit(message.event, message);
    const waiting = this.waiting.get(message.id);
    this.waiting.delete(message.id);
    if (message.error !== undefined) waiting?.reject(new Error(message.error));
    else waiting?.resolve(message as never);
  }
}
