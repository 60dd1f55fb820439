// More TypeScript that was right in version 1.0, and that new parameters and fields could easily break.
import { loadDeadeye, type ClockEstimate, type Event, type Flight, type WeaponState, type World } from 'deadeye';

function expect(isSo: boolean, what: string): void {
  if (!isSo) throw new Error(what);
}

const de = await loadDeadeye();
const world = de.createWorld();
const handles = [{}, { velocity: { x: 1 } }].map(world.spawn, world);
expect(handles[1].index === 1, 'a method as the callback of map');
const events: ReturnType<World['advance']> = world.advance(11);
const kept: Event[] = events;
expect(kept.length === 2 && world.positions.call(world).length === 0, 'the types of results');

const path = de.createTrajectory();
path.add(0, { velocity: { x: 2 } });
expect([1, 2].map(path.position, path)[1].x === 4, 'an index where a cursor has come');

const state: Partial<WeaponState> = {};
de.createWeapon({}).operate(state, {});
expect(state.loaded === 0, 'a state is filled in');

const none = { x: 0, y: 0, z: 0 };
const flight: Flight = {
  gravity: none,
  damping: 0,
  drag: 0,
  wind: none,
  engine: 'exact',
  substeps: 1,
  tickRate: 60,
  maxSpeed: 9,
};
const clock: ClockEstimate = { offset: 0, drift: 0, delay: 0, shownTime: 1 };
expect(de.fly(flight, { velocity: { x: 3 } }, clock.shownTime).position.x === 3, 'whole literals');
