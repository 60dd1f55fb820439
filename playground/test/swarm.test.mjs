import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertCodePrints, deadeye, picture, shown, step, visit } from './harness.mjs';

test('Swarm flies 50,000 projectiles, and counts the hits that the program does', async () => {
  await visit('view=swarm');
  assert.equal(await shown('Projectiles'), '50000');
  const targets = Array.from(
    { length: 60 },
    (_, i) =>
      `[[target]]\nposition = [${((i * 37) % 121) - 60}, ${((i * 53) % 81) - 40}, 1]\nvelocity = [${(i % 7) - 3}, ${(i % 5) - 2}]\nradius = 1`,
  );
  const gun =
    'aim = [1, 0]\nemitter = "spiral"\npellets = 50\nturn_per_shot = 0.5\nspeed = 9\ninterval = 0.025\npierce = 65535';
  const guns = Array.from(
    { length: 5 },
    (_, i) => `[[gun]]\nposition = [${16 * i - 32}, ${14 * (i % 2) - 7}, 1]\n${gun}`,
  );
  const hits = deadeye('run -', ['tick_rate = 4\nduration = 5', ...targets, ...guns].join('\n')).filter(
    (row) => row.event === 'hit',
  ).length;
  assert.equal(await shown('Hits'), String(hits));
  await step(60);
  assert.ok((await shown('Time per tick')) > 0);
  await picture('swarm');
  await assertCodePrints(hits);
});
