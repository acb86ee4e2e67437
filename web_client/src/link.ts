/**
 * The connection to the server. It reconnects by itself, over HTTP if a WebSocket is refused, resumes after its last
 * event, keeps the server's clock, drops stale commands, and sends a device that is not paired to the pairing page.
 */

import { encode } from "@msgpack/msgpack";
import { UNREACHABLE } from "./link/api";
import { type Channel, type Ear, openSocket, openStream } from "./link/channels";
import { offerMove, tabName } from "./link/credential";
import {
  FRESH_FOR,
  type FromClient,
  type FromServer,
  type Hello,
  type Ok,
  type Role,
  type Subscribe,
  VERSION,
} from "./protocol";

export { api, Refusal, reach } from "./link/api";

const HEARTBEAT_MS = 3000;
const RETRY_MS = 1000;
const MOVED_AFTER = 10; // s without a server, until its address may have changed
const FIRST_PINGS = 4; // in a row, so that the clock is good at once
const PINGS_KEPT = 10;

export interface Listener {
  receive(message: FromServer): void;
  /** Why there is no stream; empty once there is one. */
  trouble(text: string): void;
}

export const seconds = (): number => performance.now() / 1000;

export class Link {
  /** The latest greeting. */
  hello?: Hello;
  /** Whether there is a stream. */
  live = false;
  /** Seconds to the server and back, at the last ping. */
  roundTrip = 0;
  private channel?: Channel;
  private streaming = false; // over HTTP
  private seq = 0;
  private clockOffset = 0;
  private pings: { trip: number; offset: number }[] = [];
  private asked = 0;
  private waiting = new Map<unknown, { resolve(ok: Ok): void; reject(error: Error): void }>();
  private subscription?: Subscribe;
  private heard = false; // since the last heartbeat
  private liveAt = seconds();
  private problem = "";

  /** An instructor's page may ask for a lesser `role`. Any other keeps the role that it was paired with. */
  constructor(
    private readonly listener: Listener,
    private readonly role?: Role,
  ) {
    queueMicrotask(() => this.connect(false));
    setInterval(() => this.beat(), HEARTBEAT_MS);
  }

  /** The time on the server's clock. */
  now(): number {
    return seconds() + this.clockOffset;
  }

  /** A refusal comes back as an `error` message. With no stream it is dropped, but a subscription always lasts. */
  send(request: FromClient): void {
    if (request.type === "subscribe") this.subscription = { ...request, id: null };
    if (this.live) this.channel?.send(encode(request, { ignoreUndefined: true }).slice());
  }

  /** The `ok`. A refusal, or the lack of a stream, rejects with words that are fit to show. */
  request(request: FromClient): Promise<Ok> {
    return new Promise((resolve, reject) => {
      const id = `link ${++this.asked}`;
      if (this.live) this.waiting.set(id, { resolve, reject });
      else reject(new Error(this.problem || UNREACHABLE));
      this.send({ ...request, id });
    });
  }

  private connect(streaming: boolean): void {
    const query = new URLSearchParams({ page: location.pathname, tab: tabName() });
    if (this.role) query.set("role", this.role);
    if (this.hello) {
      query.set("run", this.hello.run);
      query.set("after", `${this.seq}`);
    }
    const ear: Ear = { hear: (message) => this.read(message), end: (reason, status) => this.drop(reason, status) };
    this.streaming = streaming;
    this.heard = true;
    try {
      this.channel = (streaming ? openStream : openSocket)(`${query}`, ear);
    } catch {
      this.drop("");
    }
  }

  private drop(reason: string, status?: number): void {
    const wasLive = this.live;
    this.channel?.close();
    this.channel = undefined;
    this.live = false;
    // A browser never says why a WebSocket failed. HTTP either works in its place, or tells.
    if (!wasLive && !reason && !this.streaming) {
      this.connect(true);
      return;
    }
    if (status === 401) location.assign(`/pair?from=${location.pathname}`);
    this.problem = reason || this.problem || UNREACHABLE; // the reason for an ending outlasts failed attempts
    for (const { reject } of this.waiting.values()) reject(new Error(this.problem));
    this.waiting.clear();
    if (wasLive) this.liveAt = seconds();
    offerMove(seconds() - this.liveAt > MOVED_AFTER);
    setTimeout(() => this.connect(false), RETRY_MS);
    this.listener.trouble(`${this.problem} This page will reconnect by itself.`);
  }

  private beat(): void {
    if (this.channel && !this.heard) this.drop(this.live ? "The server has stopped answering." : "");
    else this.heard = false;
    this.ping();
  }

  /** The quickest of the recent pings has queued least, and so tells the time best. */
  private async ping(): Promise<void> {
    const sent = seconds();
    const ok = await this.request({ type: "ping" }).catch(() => {});
    if (!ok) return;
    this.roundTrip = seconds() - sent;
    const ping = { trip: this.roundTrip, offset: ok.time - sent - this.roundTrip / 2 };
    // A device's clock may stop while it sleeps. The pings from before then no longer agree with this one.
    const agree = this.pings.filter((old) => Math.abs(old.offset - ping.offset) <= old.trip + ping.trip + 0.01);
    const first = this.pings.length < FIRST_PINGS - 1 && agree.length === this.pings.length;
    this.pings = [...agree.slice(1 - PINGS_KEPT), ping];
    this.clockOffset = this.pings.reduce((best, other) => (other.trip < best.trip ? other : best)).offset;
    if (first) this.ping();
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
    } else if ((message.type === "ok" || message.type === "error") && this.waiting.has(message.id)) {
      if (message.type === "ok") this.waiting.get(message.id)?.resolve(message);
      else this.waiting.get(message.id)?.reject(new Error(message.text));
      this.waiting.delete(message.id);
      return;
    }
    if (message.type !== "command" || this.now() - message.time <= FRESH_FOR) this.listener.receive(message);
  }

  private greet(hello: Hello): void {
    this.hello = hello;
    this.live = true;
    if (!hello.resumed) this.seq = hello.seq;
    this.clockOffset = hello.time - seconds();
    this.pings = [];
    this.problem = "";
    if (this.subscription) this.send(this.subscription);
    this.ping();
    offerMove(false);
    this.listener.trouble("");
  }
}
