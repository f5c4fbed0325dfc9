import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { createHmac } from "node:crypto";
import { expect } from "@jest/globals";
import { scenario } from "./support/gate.js";
import { safe, unsafe } from "./support/specs.js";

scenario("the routes answer, and the metrics count what was done", async (gate) => {
  await gate.open(unsafe);
  const get = (path: string) => fetch(gate.app.url + path);
  const statuses = await Promise.all(
    ["/ping", "/healthz", "/readyz", "/other"].map(async (path) => (await get(path)).status),
  );
  expect(statuses).toEqual([200, 200, 200, 404]);
  const metrics = await (await get("/metrics")).text();
  for (const sample of [
    'queue_depth{state="waiting"} 0',
    'verdicts_total{verdict="fail"} 1',
    "time_to_verdict_seconds_count 1",
    'webhooks_total{event="pull_request"} 1',
    'github_requests_total{route="POST /repos/{owner}/{repo}/check-runs",status="201"} 1',
    `rate_limit_remaining{installation="${gate.repo.installation.id}",resource="core"} 49`,
  ]) {
    expect(metrics).toContain(`etcd_validate_${sample}`);
  }
});

scenario("a body that is unsigned, not JSON or over 25 MB is refused, and the App goes on", async (gate) => {
  const post = async (body: string, secret?: string): Promise<number> => {
    const signature = secret && `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`;
    const headers = {
      "content-type": "application/json",
      "x-github-event": "push",
      "x-github-delivery": "1",
    };
    const signed = signature ? { ...headers, "x-hub-signature-256": signature } : headers;
    return (await fetch(gate.app.webhookUrl, { method: "POST", headers: signed, body })).status;
  };
  const { webhookSecret } = gate.github.app;
  expect(await post("{}")).toBe(400);
  expect(await post("{", webhookSecret)).toBe(400);
  expect(await post(" ".repeat(25 * 1024 * 1024 + 1), webhookSecret)).toBe(413);
  expect((await gate.open(safe)).check.conclusion).toBe("success");
});

scenario("deliveries arrive through WEBHOOK_PROXY_URL", async (gate) => {
  let listener: ServerResponse;
  const channel = createServer((_, response) => {
    listener = response.writeHead(200, { "content-type": "text/event-stream" });
    listener.flushHeaders();
  });
  await once(channel.listen(0, "127.0.0.1"), "listening");
  try {
    await gate.app.kill();
    await gate.start({
      WEBHOOK_PROXY_URL: `http://127.0.0.1:${(channel.address() as AddressInfo).port}/channel`,
    });
    const pull = gate.unheard(() => gate.repo.openPullRequest({ changes: safe }));
    const { id, event, payload } = gate.github.webhooks.deliveries.at(-1);
    const signature = createHmac("sha256", gate.github.app.webhookSecret).update(JSON.stringify(payload));
    const message = {
      "x-github-event": event,
      "x-github-delivery": id,
      "x-hub-signature-256": `sha256=${signature.digest("hex")}`,
      body: payload,
    };
    (await gate.github.until(() => listener)).write(`data: ${JSON.stringify(message)}\n\n`);
    expect(await gate.github.until(() => pull.check?.conclusion)).toBe("success");
    await gate.app.kill();
    await gate.start();
  } finally {
    channel.close().closeAllConnections();
  }
});
