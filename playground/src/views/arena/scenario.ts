// Writes the set-up and the last shot as a scenario for `deadeye run`.
import type { Quat, Vec3 } from 'deadeye';
import { bodyParts, patrolSeconds, strideSeconds, vec, type BodyPart, type Player } from './rig';
import { placementOf, sheetThickness, type Setup } from './setup';
import * as weapons from './weapons';
import type { Launch, Shot } from './weapons';

export const scenarioFileName = 'arena.toml';

type Value = string | number | Vec3 | Quat | Value[];

/** Everything but plain ASCII is escaped, so that no name can end its string or its line. */
function quoted(text: string): string {
  const escape = (letter: string) => `\\U${letter.codePointAt(0)?.toString(16).padStart(8, '0')}`;
  return `"${text.replace(/["\\]|[^ -~]/gu, escape)}"`;
}

function written(value: Value): string {
  if (typeof value === 'string') return quoted(value);
  if (typeof value === 'number') return value === Infinity ? 'inf' : String(value);
  return `[${Object.values(value).map(written).join(', ')}]`;
}

function keys(fields: Record<string, Value | undefined>): string {
  const lines = Object.entries(fields).map(([key, value]) =>
    value === undefined ? '' : `${key} = ${written(value)}\n`,
  );
  return lines.join('');
}

function table(name: string, fields: Record<string, Value | undefined>): string {
  return `\n[[${name}]]\n${keys(fields)}`;
}

function partTable({ name, box, joint, swing }: BodyPart): string {
  const { shape, position, radius, extent } = box;
  const swinging = swing === 0 ? {} : { pivot: vec(0, 0, joint), swing, period: strideSeconds };
  const fromFeet = vec(position.x, position.y, position.z + joint);
  return table('rig.part', { name, shape, position: fromFeet, radius, extent, ...swinging });
}

function rigTables({ position, velocity, heading }: Player): string {
  const rotation = [0, 0, Math.sin(heading / 2), Math.cos(heading / 2)];
  return table('rig', { position, velocity, rotation, patrol: patrolSeconds }) + bodyParts.map(partTable).join('');
}

function gunTable(shot: Shot, { velocity, lifetime }: Launch): string {
  const { flight, ...type } = weapons.projectileType(shot);
  const speed = Math.hypot(velocity.x, velocity.y, velocity.z);
  const reach = shot.weapon === 'rifle' ? { speed: Infinity, range: weapons.rifleRange } : { speed, lifetime };
  return table('gun', {
    position: weapons.muzzle,
    aim: velocity,
    trigger: [[shot.tick / weapons.tickRate, (shot.tick + 1) / weapons.tickRate]],
    latency: shot.latency,
    blast_radius: shot.blastRadius,
    ...flight,
    ...type,
    ...reach,
  });
}

export function scenarioText(setup: Setup, shot: Shot, launch: Launch): string {
  const { level, scale, resistances, players } = setup;
  const duration = Math.ceil(shot.tick / weapons.tickRate + launch.lifetime) + 1;
  const materials = level.materialNames.map((name, i) => {
    return table('material', { name, resistance: resistances[i], sheet_thickness: sheetThickness });
  });
  return [
    `# Put this beside the level's file, and run: deadeye run ${scenarioFileName} --all-events\n`,
    keys({ tick_rate: weapons.tickRate, duration, max_rewind: weapons.maxRewind }),
    table('level', { file: level.fileName, scale, ...placementOf(setup) }),
    gunTable(shot, launch),
    ...materials,
    ...players.map(rigTables),
  ].join('');
}
