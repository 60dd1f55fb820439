extends SceneTree
## Looks at the pixels of a projectile that has a colour on each side, with a camera that has followed it a long way.
@warning_ignore_start("untyped_declaration", "unsafe_property_access", "unsafe_method_access", "unsafe_call_argument")

## As it is seen flying to the right: where each colour is, from its centre, with y downwards.
const COLORS = {Vector2(1, -1): Color.RED, Vector2(1, 1): Color.GREEN, Vector2(-1, -1): Color.BLUE, Vector2(-1, 1): Color.WHITE}
const SIZE = 64


func _initialize():
	root.disable_3d = true
	await process_frame
	var flat = DeadeyeProjectileType2D.new()
	flat.texture = quartered_texture()
	for angle in [0.0, 2.0]:
		await look(DeadeyeWorld2D.new(), Camera2D.new(), flat, Vector2.from_angle(angle) * 9000.0, angle)
	var solid = DeadeyeProjectileType3D.new()
	solid.mesh = quartered_mesh()
	for angle in [0.0, 0.8]:
		await look(DeadeyeWorld3D.new(), Camera3D.new(), solid, Vector3(cos(angle), -sin(angle), 0.0) * 900.0, angle)
	print("looks checked")
	quit()


func quartered_texture():
	var image = Image.create_empty(SIZE, SIZE, false, Image.FORMAT_RGB8)
	for corner in COLORS:
		image.fill_rect(Rect2((corner + Vector2.ONE) * SIZE / 4.0, Vector2.ONE * SIZE / 2.0), COLORS[corner])
	return ImageTexture.create_from_image(image)


func quartered_mesh():
	var mesh = ArrayMesh.new()
	for corner in COLORS:
		var tool = SurfaceTool.new()
		tool.append_from(BoxMesh.new(), 0, Transform3D(Basis.IDENTITY, Vector3(0.0, -corner.y, -corner.x) / 2.0))
		var material = StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.albedo_color = COLORS[corner]
		tool.set_material(material)
		tool.commit(mesh)
	return mesh


func look(world, camera, type, velocity, angle):
	var viewport = SubViewport.new()
	viewport.size = Vector2i(SIZE, SIZE)
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.add_child(world)
	viewport.add_child(camera)
	world.auto_advance = false
	root.add_child(viewport)
	type.gravity_scale = 0.0
	world.spawn(type, velocity * 0.0, velocity)
	for step in 3:
		world.advance(0.5)
		world.draw_projectiles()
		camera.position = velocity * world.time
		if camera is Camera3D:
			camera.position.z = 2.0
		await process_frame
		await RenderingServer.frame_post_draw
		var image = viewport.get_texture().get_image()
		for corner in COLORS:
			var seen = image.get_pixelv(Vector2.ONE * SIZE / 2.0 + corner.rotated(angle) * SIZE / 6.0)
			if Vector3(seen.r, seen.g, seen.b).round() != Vector3(COLORS[corner].r, COLORS[corner].g, COLORS[corner].b):
				push_error("%s at %s radians, step %d: corner %s is %s" % [type.get_class(), angle, step, corner, seen])
	world.clear()
	viewport.free()
