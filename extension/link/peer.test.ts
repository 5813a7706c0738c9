import assert from "node:assert/strict";
import { test } from "node:test";
import { Failure, Peer } from "./peer.ts";

function joined(handler) {
  const client = new Peer((message) => server.receive(structuredClone(message)), () => undefined);
  const server = new Peer((message) => client.receive(structuredClone(message)), handler);
  return { client, server };
}

test("a call gets its progress, then its result", async () => {
  const { client } = joined((_, params, { onProgress }) => {
    onProgress("");
    onProgress(0);
    return params + 1;
  });
  const seen = [];
  assert.equal(await client.call("add", 1, { onProgress: (value) => seen.push(value) }), 2);
  assert.deepEqual(seen, ["", 0]);
});

test("a cancelled call still hears how the work ended", async () => {
  const { client } = joined((_, __, { signal }) => new Promise((resolve) => signal.addEventListener("abort", () => resolve("stopped"))));
  const controller = new AbortController();
  const call = client.call("wait", null, { signal: controller.signal });
  controller.abort();
  assert.equal(await call, "stopped");
});

test("parts are joined into one message", async () => {
  const peer = new Peer(() => undefined, () => undefined);
  const call = peer.call("big");
  peer.receive({ part: '{"re":1,"result":"é' });
  peer.receive({ part: '世"}', last: true });
  assert.equal(await call, "é世");
});

test("the end of the connection fails open and later calls", async () => {
  const { client } = joined(() => new Promise(() => undefined));
  const call = client.call("wait");
  client.end(new Failure("disconnected", "gone"));
  await assert.rejects(call, { code: "disconnected" });
  await assert.rejects(client.call("again"), { code: "disconnected" });
});

test("a message that Chrome finds too large names the limit", async () => {
  const peer = new Peer(() => { throw new Error("Message exceeded maximum allowed size of 64MiB."); }, () => undefined);
  await assert.rejects(peer.call("big"), { code: "oversized", message: /64 MiB/ });
});
