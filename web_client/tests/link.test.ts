import { decode, encode } from "@msgpack/msgpack";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Link } from "../src/link";

class Socket {
  static latest: Socket;
  sent: { type: string; id: string }[] = [];
  onmessage?: (event: { data: Uint8Array }) => void;
  onclose?: (event: { reason: string }) => void;

  constructor(readonly url: string) {
    Socket.latest = this;
  }
  send(data: Uint8Array) {
    this.sent.push(decode(data) as { type: string; id: string });
  }
  close() {}
}

const hear = (message: object) => Socket.latest.onmessage?.({ data: encode(message) });
const lastAsked = () => Socket.latest.sent.at(-1)?.id;
const pass = (ms: number) => vi.advanceTimersByTimeAsync(ms);
const hello = { type: "hello", protocol: 1, run: "abc", seq: 4, resumed: false, time: 1000 };
let link: Link;
let types: string[];
let trouble: string;

beforeEach(async () => {
  vi.useFakeTimers();
  vi.stubGlobal("WebSocket", Socket);
  vi.stubGlobal("fetch", () => Promise.reject(new TypeError()));
  vi.stubGlobal("location", { origin: "http://127.0.0.1", pathname: "/desk", assign: vi.fn() });
  vi.stubGlobal("sessionStorage", { tab: "one" });
  vi.stubGlobal("localStorage", { getItem: () => null });
  vi.stubGlobal("document", { getElementById: () => null });
  types = [];
  link = new Link({
    receive: (message) => types.push(message.type),
    trouble: (text) => {
      trouble = text;
    },
  });
  await pass(0);
});

afterEach(() => {
  vi.clearAllTimers();
  vi.useRealTimers();
});

test("it reconnects by itself, asks for what followed its last event, and subscribes again", async () => {
  link.send({ type: "subscribe", types: ["command"] });
  hear(hello);
  hear({ type: "gesture", seq: 9, time: 1000 });
  hear({ type: "status", seq: 2, time: 990 });
  Socket.latest.onclose?.({ reason: "" });
  expect(trouble).toMatch("Cannot reach the server");
  await pass(1000);
  expect(Socket.latest.url).toBe("ws://127.0.0.1/ws?page=%2Fdesk&tab=one&run=abc&after=9");
  hear({ ...hello, resumed: true });
  expect(trouble).toBe("");
  expect(Socket.latest.sent[0]).toMatchObject({ type: "subscribe", types: ["command"] });
});

test("the reason for an ending outlasts failed attempts", async () => {
  Socket.latest.onclose?.({ reason: "The video has ended." });
  await pass(1000);
  Socket.latest.onclose?.({ reason: "" });
  await pass(0);
  expect(trouble).toBe("The video has ended. This page will reconnect by itself.");
});

test("a stale command never fires", async () => {
  hear(hello);
  await pass(2500);
  hear({ type: "command", seq: 5, time: 1000 });
  expect(types).toEqual(["hello"]);
  hear({ type: "command", seq: 6, time: 1002 });
  expect(types).toEqual(["hello", "command"]);
});

test("a silent server is noticed", async () => {
  hear(hello);
  await pass(6000);
  expect(trouble).toMatch("stopped answering");
});

test("another version of the protocol is refused in words", () => {
  hear({ ...hello, protocol: 2 });
  expect(types).toEqual([]);
  expect(trouble).toMatch("protocol 2");
});

test("a request is settled by its own answer, or by the end of the stream", async () => {
  hear(hello);
  const refused = link.request({ type: "set_state", state: "nap" });
  hear({ type: "error", id: lastAsked(), text: "No such state." });
  await expect(refused).rejects.toThrow("No such state.");
  const cut = link.request({ type: "set_state", state: "menu" });
  Socket.latest.onclose?.({ reason: "The server was stopped." });
  await expect(cut).rejects.toThrow("was stopped");
  expect(types).toEqual(["hello"]);
});

test("the clock follows the quickest ping, and starts afresh after a sleep", async () => {
  hear(hello);
  const answer = async (there: number, back: number, clock: number) => {
    await pass(there + back);
    hear({ type: "ok", id: lastAsked(), time: clock - back / 1000 });
    await pass(0);
  };
  await answer(10, 10, 2000.02);
  await answer(10, 400, 2000.43);
  expect(link.now()).toBeCloseTo(2000.43, 3);
  await answer(50, 50, 2600);
  expect(link.now()).toBeCloseTo(2600, 3);
});

test("a device that is not paired is sent to the pairing page", async () => {
  vi.stubGlobal("fetch", async () => new Response("Not paired.", { status: 401 }));
  Socket.latest.onclose?.({ reason: "" });
  await vi.waitFor(() => expect(location.assign).toHaveBeenCalledWith("/pair?from=/desk"));
});
