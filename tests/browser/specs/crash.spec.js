import assert from "node:assert/strict";
import { test } from "node:test";
import { Server } from "../support/server.js";

test("kill -9 in the middle of many games loses no acknowledged move or score", async (context) => {
  const server = new Server();
  await server.start();
  context.after(() => server.remove());
  const call = async (cookie, path, data) => {
    const response = await fetch(`${server.url}api/${path}`, {
      method: data ? "POST" : "GET",
      body: JSON.stringify(data),
      headers: { cookie, "content-type": "application/json" },
    });
    const text = await response.text();
    assert.ok(response.ok, text);
    return JSON.parse(text);
  };
  const cookies = Array.from({ length: 20 }, (_, player) => `damier_player=${String(player).padStart(32, "0")}`);
  const games = await Promise.all(cookies.map((cookie) => call(cookie, "daily", { nickname: "Player" })));

  let killed;
  const play = async (cookie, player) => {
    while (!games[player].ending) {
      const { id, revision, legal } = games[player];
      const [action, data] = revision > player ? ["resign", {}] : ["move", { move: legal[player % legal.length].hub }];
      const game = await call(cookie, `games/${id}/${action}`, { revision, ...data }).catch((error) =>
        assert.ok(killed, error),
      );
      if (!game) return;
      games[player] = game;
      if (games.filter((game) => game.ending).length >= 5) killed ??= server.kill();
    }
  };
  await Promise.all(cookies.map(play));
  await killed;
  await server.start();

  for (const [player, { id, day, moves, ending }] of games.entries()) {
    const stored = await call(cookies[player], `games/${id}`);
    assert.deepEqual(stored.moves.slice(0, moves.length), moves);
    const { own } = await call(cookies[player], `ranking/${day}`);
    assert.equal(own?.points, (ending ?? stored.ending)?.points);
  }
});
