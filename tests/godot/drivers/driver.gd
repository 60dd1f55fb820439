extends SceneTree
## What the scripts that play a demo share.
@warning_ignore_start("untyped_declaration")


func expect(condition, what):
	if not condition:
		push_error("It is not so that " + what)


func ticks(count):
	for tick in count:
		await physics_frame
