import { encode } from "@msgpack/msgpack";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Link } from "../src/link";

class Socket {
  static OPEN = 1;
  static latest: Socket;
  readyState = 1;
  onmessage?: (event: { data: Uint8Array }) => void;
  onclose?: (event: { reason: string }) => void;

  constructor(readonly url: string) {
    Socket.latest = this;
  }
  send() {}
  close() {}
}

const hear = (message: object) => Socket.latest.onmessage?.({ data: encode(message) });
const hello = { type: "hello", protocol: 1, run: "abc", seq: 4, resumed: false, time: 1000 };
let types: string[];
let trouble: string;

beforeEach(() => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", Socket);
  types = [];
  new Link("ws://127.0.0.1/ws", {
    receive: (message) => types.push(message.type),
    trouble: (text) => {
      trouble = text;
    },
  });
});

afterEach(() => {
  vi.clearAllTimers();
  vi.useRealTimers();
});

test("it reconnects by itself, and asks for what followed its last event", () => {
  hear(hello);
  hear({ type: "gesture", seq: 9, time: 1000 });
  hear({ type: "status", seq: 2, time: 990 });
  Socket.latest.onclose?.({ reason: "" });
  expect(trouble).toMatch("Cannot reach the server");
  vi.advanceTimersByTime(1000);
  expect(Socket.latest.url).toBe("ws://127.0.0.1/ws?run=abc&after=9");
  hear({ ...hello, resumed: true });
  expect(trouble).toBe("");
});

test("the reason for an ending outlasts failed attempts", () => {
  Socket.latest.onclose?.({ reason: "The video has ended." });
  vi.advanceTimersByTime(1000);
  Socket.latest.onclose?.({ reason: "" });
  expect(trouble).toBe("The video has ended.");
});

test("a stale command never fires", () => {
  hear(hello);
  vi.advanceTimersByTime(2500);
  hear({ type: "command", seq: 5, time: 1000 });
  expect(types).toEqual(["hello"]);
  hear({ type: "command", seq: 6, time: 1002 });
  expect(types).toEqual(["hello", "command"]);
});

test("a silent server is noticed", () => {
  hear(hello);
  vi.advanceTimersByTime(6000);
  expect(trouble).toMatch("stopped answering");
});

test("another version of the protocol is refused in words", () => {
  hear({ ...hello, protocol: 2 });
  expect(types).toEqual([]);
  expect(trouble).toMatch("protocol 2");
});
