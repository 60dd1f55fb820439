@tool
extends EditorPlugin
## Takes a picture of the tutorial's scene in the editor. The user argument is the file, which is as picture.gd writes it.


func _enter_tree():
	# Drawing is slow without a graphics card, so only the last frames are drawn.
	RenderingServer.render_loop_enabled = false
	await frames(10)
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	EditorInterface.open_scene_from_path("res://range.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await frames(10)
	var turret = EditorInterface.get_edited_scene_root().get_node("Turret")
	EditorInterface.get_selection().clear()
	EditorInterface.get_selection().add_node(turret)
	EditorInterface.edit_node(turret)
	await frames(10)
	for section in EditorInterface.get_inspector().find_children("*", "EditorInspectorSection", true, false).slice(0, 2):
		section.unfold()
	# The Scene dock gets the room of the one below it.
	EditorInterface.get_file_system_dock().get_parent().hide()
	await frames(10)
	EditorInterface.get_editor_viewport_3d().get_camera_3d().look_at_from_position(Vector3(-7, 8, 15), Vector3(-0.5, 1, 0))
	await frames(2)
	for frame in 3:
		RenderingServer.force_draw()
	var image = get_viewport().get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	image.resize(1200, 675, Image.INTERPOLATE_LANCZOS)
	var size = PackedInt32Array([image.get_width(), image.get_height()])
	FileAccess.open(OS.get_cmdline_user_args()[0], FileAccess.WRITE).store_buffer(size.to_byte_array() + image.get_data())
	get_tree().root.get_child(0).notification.call_deferred(NOTIFICATION_WM_CLOSE_REQUEST)


func frames(count):
	for frame in count:
		await get_tree().process_frame
