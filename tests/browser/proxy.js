// A slow reverse proxy on loopback, which can be told to fail. It stands for a school's network.
import { once } from 'node:events';
import { createServer, request as forward } from 'node:http';
import { setTimeout as delay } from 'node:timers/promises';

/** Longer than the gap within a double click, so the second click comes before the first has its reply. */
const DELAY_MS = 200;

/** Starts a proxy in front of the server at `target`. */
export async function startProxy(target) {
  /** The failures that wait for their request. */
  const planned = [];
  /** Each request so far, such as `POST /sign-up`. */
  const log = [];

  function takeFailure(line) {
    const index = planned.findIndex(({ pattern }) => pattern.test(line));
    return index < 0 ? undefined : planned.splice(index, 1)[0];
  }

  async function answerBadGateway(response) {
    await delay(DELAY_MS);
    if (response.headersSent) return;
    response.writeHead(502, { 'content-type': 'text/html', connection: 'close' });
    response.end('<h1>502 Bad Gateway</h1>');
  }

  async function relay(request, response) {
    const line = `${request.method} ${request.url}`;
    log.push(line);
    const failure = takeFailure(line);
    if (failure?.kind === 'bad-gateway') {
      await answerBadGateway(response);
      return failure.done();
    }

    const { method, headers } = request;
    const onward = forward(target, { method, headers, path: request.url, agent: false });
    onward.on('error', () => answerBadGateway(response));
    onward.on('response', async (reply) => {
      await delay(DELAY_MS);
      if (failure?.kind === 'dropped-reply') {
        reply.resume();
        response.destroy();
        return failure.done();
      }
      if (response.headersSent) return;
      // Chromium itself repeats a request that fails on a reused connection, which would hide a script that does not.
      response.writeHead(reply.statusCode, { ...reply.headers, connection: 'close' });
      reply.pipe(response);
    });
    request.pipe(onward);
  }

  const server = createServer(relay).listen(0, '127.0.0.1');
  await once(server, 'listening');

  const plan = (kind, pattern) => new Promise((done) => planned.push({ kind, pattern, done }));
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** Answers the next matching request with 502, and resolves then. The server never sees that request. */
    failNext: (pattern) => plan('bad-gateway', pattern),
    /** Lets the server act on the next matching request, loses its reply, and resolves then. */
    dropNextReply: (pattern) => plan('dropped-reply', pattern),
    /** How many requests so far match. */
    count: (pattern) => log.filter((line) => pattern.test(line)).length,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
