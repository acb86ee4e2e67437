/** The connection to the server. It reconnects by itself, resumes after its last event, and drops stale commands. */

import { decode, encode } from "@msgpack/msgpack";
import { FRESH_FOR, type FromClient, type FromServer, type Hello, VERSION } from "./protocol";

const HEARTBEAT_MS = 3000;
const RETRY_MS = 1000;
const UNREACHABLE = "Cannot reach the server. Is vr-bridge running?";

export interface Listener {
  receive(message: FromServer): void;
  /** Why there is no stream; empty once there is one. */
  trouble(text: string): void;
}

export const seconds = (): number => performance.now() / 1000;

export class Link {
  private socket?: WebSocket;
  private run = "";
  private seq = 0;
  private clockOffset = 0;
  private pingedAt = 0;
  private heard = false; // since the last heartbeat
  private problem = "";

  constructor(
    private readonly url: string,
    private readonly listener: Listener,
  ) {
    this.connect();
    setInterval(() => this.beat(), HEARTBEAT_MS);
  }

  /** A refusal comes back as an `error` message. */
  send(request: FromClient): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(encode(request));
  }

  private connect(): void {
    const socket = new WebSocket(this.run ? `${this.url}?run=${this.run}&after=${this.seq}` : this.url);
    socket.binaryType = "arraybuffer";
    socket.onmessage = (event) => this.read(decode(event.data) as FromServer);
    // The reason for an ending outlasts the failed attempts that follow it.
    socket.onclose = (event) => this.drop(event.reason || this.problem || UNREACHABLE);
    this.socket = socket;
    this.heard = true;
  }

  private drop(problem: string): void {
    if (this.socket) {
      this.socket.onmessage = this.socket.onclose = null;
      this.socket.close();
      this.socket = undefined;
    }
    this.problem = problem;
    this.listener.trouble(problem);
    setTimeout(() => this.connect(), RETRY_MS);
  }

  private beat(): void {
    if (this.socket && !this.heard) this.drop(this.problem || "The server has stopped answering.");
    this.heard = false;
    this.pingedAt = seconds();
    this.send({ type: "ping", id: this.pingedAt.toString() });
  }

  private read(message: FromServer): void {
    this.heard = true;
    if (message.type === "hello") {
      if (message.protocol !== VERSION) {
        this.drop(`The server speaks protocol ${message.protocol}, and this page ${VERSION}. Reload the page.`);
        return;
      }
      this.greet(message);
    } else if ("seq" in message) {
      this.seq = Math.max(this.seq, message.seq);
    } else if (message.type === "ok" && message.id === this.pingedAt.toString()) {
      this.clockOffset = message.time - this.pingedAt; // the answer may have queued behind poses; the ping did not
    }
    if (message.type !== "command" || seconds() + this.clockOffset - message.time <= FRESH_FOR) {
      this.listener.receive(message);
    }
  }

  private greet(hello: Hello): void {
    this.run = hello.run;
    if (!hello.resumed) this.seq = hello.seq;
    this.clockOffset = hello.time - seconds();
    this.problem = "";
    this.listener.trouble("");
  }
}
