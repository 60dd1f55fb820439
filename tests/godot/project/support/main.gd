extends SceneTree
## Runs one file of tests. Its name is the first user argument, and a second picks the tests whose names have it.

var log := Case.Log.new()


func _initialize():
	OS.add_logger(log)
	run(OS.get_cmdline_user_args())


func run(arguments):
	var script = load("res://" + arguments[0])
	var names = script.get_script_method_list().map(func(method): return method.name) if script else []
	names = names.filter(func(name): return name.begins_with("test_") and (arguments.size() < 2 or arguments[1] in name))
	var has_passed = not names.is_empty()
	for name in names:
		has_passed = await run_test(script, name) and has_passed
	OS.remove_logger(log)
	print("all tests passed" if has_passed else "some tests failed")
	quit(0 if has_passed else 1)


func run_test(script, name):
	await physics_frame
	var viewport = SubViewport.new()
	viewport.own_world_3d = true
	root.add_child(viewport)
	var case = script.new()
	case.name = "Test"
	case.log = log
	viewport.add_child(case)
	await case.call(name)

	var failures = case.failures + ([] if case.checks > 0 else ["it checked nothing"])
	for kind in ["DeadeyeWorld2D", "DeadeyeWorld3D"]:
		for world in viewport.find_children("*", kind, true, false):
			world.clear()
	viewport.queue_free()
	await process_frame
	await process_frame
	failures += log.complaints.map(func(text): return "unexpected in the log: " + text)
	log.complaints.clear()
	print("ok     " if failures.is_empty() else "FAILED ", name)
	for failure in failures:
		print("    ", failure)
	return failures.is_empty()
