class_name Case
extends Node
## A file of tests. Each `test_` method runs in a new one, in a viewport that has physics spaces of its own.
## A test fails on any error or warning in the engine's log that it has not expected.

var failures := []
var checks := 0
var log: Log


class Log:
	extends Logger
	## Jolt says this when a busy machine holds up its threads. It then waits for them, and goes on.
	const BUSY_MACHINE = "Jolt Physics job system exceeded the maximum number of jobs"

	var complaints := []

	func _log_error(_function, _file, _line, code, rationale, _notify, _type, _backtraces):
		if BUSY_MACHINE not in code + rationale:
			complaints.append(code + rationale)


func expect(condition, what = ""):
	checks += 1
	if not condition:
		var caller = get_stack().filter(func(frame): return not frame.source.ends_with("case.gd"))
		failures.append("%s %s" % ["line %d:" % caller[0].line if caller else "", what])


func expect_equal(actual, wanted, what = ""):
	expect(actual == wanted, "%s: got %s, wanted %s" % [what, actual, wanted])


## For numbers and vectors.
func expect_near(actual, wanted, tolerance, what = ""):
	var gap = absf(actual - wanted) if actual is float or actual is int else actual.distance_to(wanted)
	expect(gap <= tolerance, "%s: got %s, which is %s from %s" % [what, actual, gap, wanted])


## Takes one warning that has all these parts out of the log.
func expect_warning(parts):
	var index = log.complaints.find_custom(func(text): return parts.all(func(part): return part in text))
	expect(index >= 0, "no warning has %s, among %s" % [parts, log.complaints])
	if index >= 0:
		log.complaints.remove_at(index)


## Returns at the start of a physics frame, after so many have run.
func ticks(count):
	for i in count:
		await get_tree().physics_frame


## Sets a node's properties, adds it, and gives it back.
func add(node, properties = {}, parent = self):
	parent.add_child(with(node, properties))
	return node


func with(object, properties):
	for property in properties:
		object.set(property, properties[property])
	return object


## An array that gains the first argument of each emission, or null if it has none.
func record(watched):
	var emissions = []
	watched.connect(func(first = null, _second = null, _third = null): emissions.append(first))
	return emissions
