extends SceneTree
## Saves a picture of a scene. The user arguments are the scene, the ticks to run it for, and the file.
## That gets the width, the height, and three bytes for each pixel.

const WIDTH: int = 960


func _initialize() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	root.msaa_3d = Viewport.MSAA_4X
	change_scene_to_file(arguments[0])
	# Drawing is slow without a graphics card, so only the last frames are drawn.
	RenderingServer.render_loop_enabled = false
	for tick: int in arguments[1].to_int():
		await physics_frame
	RenderingServer.render_loop_enabled = true
	for frame: int in 3:
		await RenderingServer.frame_post_draw
	var image: Image = root.get_texture().get_image()
	image.convert(Image.FORMAT_RGB8)
	image.resize(WIDTH, roundi(float(WIDTH) * image.get_height() / image.get_width()), Image.INTERPOLATE_LANCZOS)
	var size: PackedInt32Array = [image.get_width(), image.get_height()]
	FileAccess.open(arguments[2], FileAccess.WRITE).store_buffer(size.to_byte_array() + image.get_data())
	quit()
