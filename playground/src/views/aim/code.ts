import { cpp, csharp, javascript, programs, type Code } from '../../code';
import { requestOf, type Settings } from './settings';

/** A program that prints the chosen arc's flight time, or why it has none. */
export function code(values: Settings): Code {
  const request = requestOf(values);
  const needsForce = values.drag > 0 && values.engine !== 'exact';
  const advice = needsForce ? ', and apply the drag yourself, as a force in each tick' : '';
  return programs(
    `const Shot shot = aim(${cpp(request)});
    // Launch at shot.velocity${advice}.
    if (shot) std::printf("%.17g\\n", shot.time);
    else std::puts(to_string(shot.status));`,
    `var request = AimRequest.Default;
${csharp('request', request)}
Status status = Api.Aim(request, out Shot shot);
// Launch at shot.Velocity${advice}.
Console.WriteLine(status == Status.Ok ? shot.Time.ToString("G17") : status.ToString());`,
    `const shot = de.aim(${javascript(request)});
// Launch at shot.velocity${advice}.
console.log(shot.status === 'ok' ? shot.time : shot.status);`,
  );
}
