extends LevelCase
## Casts on each kind of 2D shape, against the engine's own rays.

const ELL = [Vector2(-99, -99), Vector2(101, -99), Vector2(101, 0), Vector2(0, 0), Vector2(0, 99), Vector2(-99, 99)]
const SQUARE = [Vector2(-32, -32), Vector2(32, -32), Vector2(32, 32), Vector2(-32, 32)]

var turned := Transform2D(1.1, Vector2(300, -200))
var offset := Transform2D(-0.4, Vector2(20, 10))


func _init():
	is_3d = false


## Each is a body's transform and its shape's.
func placements(stretches):
	var all = {plain = [Transform2D(), Transform2D()], turned = [turned, offset]}
	all.scaled = [turned.scaled_local(Vector2(1.5, 1.5)), offset.scaled_local(Vector2(0.8, 0.8))]
	all.mirrored = [turned.scaled_local(Vector2(-1, 1)), offset]
	if stretches:
		all.stretched = [turned.scaled_local(Vector2(1.5, 0.7)), Transform2D()]
	if stretches == 2:
		all.sheared = [turned.scaled_local(Vector2(1.5, 0.7)), offset]
	return all


## `stretches` is 1 for an uneven scale, and 2 for a shear too. `thickness` is along the shape's own x, or 0.
func check_part(part, stretches, thickness, options = {}, through = Vector2.ZERO):
	var all = placements(stretches)
	for label in all:
		var wall = with(StaticBody2D.new(), {transform = all[label][0], physics_material_override = wood()})
		var placed = add(part.duplicate(), {transform = all[label][1]}, wall)
		add(wall)
		await ticks(2)
		var frame = placed.global_transform
		if options.has("from_above"):
			options.from_above = -frame.y.normalized()
		expect_as_the_engine(label, frame.origin, 2.0, options)
		if thickness > 0:
			expect_thickness(frame * (through + at(-9)), frame * (through + at(9)), thickness * frame.x.length(), label)
		wall.free()
	part.free()


func check_shape(shape, stretches, thickness, options = {}):
	await check_part(with(CollisionShape2D.new(), {shape = shape}), stretches, thickness, options)


func backwards(points):
	var copy = points.duplicate()
	copy.reverse()
	return copy


func test_circle():
	await check_shape(ball(0.9), 0, 1.8)


func test_rectangle():
	await check_shape(box(1.2, 2), 1, 1.2)


func test_capsule():
	await check_shape(make("CapsuleShape", {radius = 60, height = 240}), 0, 1.2)


func test_segment():
	await check_shape(make("SegmentShape", {a = at(-1, 0.3), b = at(0.8, -0.5)}), 2, 0)


func test_convex():
	var points = [at(-0.6, -1), at(-0.6, 0.5), at(0, 1), at(0.6, 0.5), at(0.6, -1)]
	for order in [points, backwards(points)]:
		await check_shape(make("ConvexPolygonShape", {points = order}), 2, 1.2)


func test_concave():
	var zigzag = [at(-1), at(0, 1), at(0, 1), at(0.3, -1), at(1, 1), at(0.3, -1)]
	await check_shape(make("ConcavePolygonShape", {segments = zigzag}), 2, 0)


func test_world_boundary():
	var shape = make("WorldBoundaryShape", {normal = Vector2(0.2, -1).normalized(), distance = 30})
	await check_shape(shape, 2, 0, {from_above = true})


func test_collision_polygon():
	for mode in [CollisionPolygon2D.BUILD_SOLIDS, CollisionPolygon2D.BUILD_SEGMENTS]:
		for order in [ELL, backwards(ELL)]:
			await check_part(make("CollisionPolygon", {polygon = order, build_mode = mode}), 2, 2, {}, at(0, 0.4))


func test_a_collision_polygon_is_pierced_once():
	add(make("CollisionPolygon"), {polygon = ELL}, add(CharacterBody2D.new()))
	expect_equal(world.hitscan(projectile({pierce = 9}), at(-5, 0.4), at(5, 0.4)).size(), 1)


## One kind of tile, with a polygon on each physics layer.
func tile_map(polygons, set_properties = {}, properties = {}):
	var tiles = with(TileSet.new(), {tile_size = Vector2i(64, 64)})
	var source = TileSetAtlasSource.new()
	source.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_L8))
	with(tiles, set_properties).add_source(source, 0)
	source.create_tile(Vector2i.ZERO)
	for layer in polygons.size():
		tiles.add_physics_layer()
		tiles.set_physics_layer_collision_layer(layer, 1 << layer)
		var data = source.get_tile_data(Vector2i.ZERO, 0)
		data.add_collision_polygon(layer)
		data.set_collision_polygon_points(layer, 0, polygons[layer])
	return add(with(TileMapLayer.new(), {tile_set = tiles}), properties)


func test_tile_map():
	var polygons = [[Vector2(-14, -9), Vector2(15, -3), Vector2(2, 4), Vector2(-5, 16)], [at(0.2), at(0, 0.1), at(-0.1, -0.1)]]
	for shape in [TileSet.TILE_SHAPE_SQUARE, TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		for frame in [Transform2D(), turned.scaled_local(Vector2(-1.2, 0.9))]:
			var map = tile_map(polygons, {tile_shape = shape}, {transform = frame})
			for i in 64:
				map.set_cell(Vector2i(i % 8 - 4, i / 8 - 4), 0, Vector2i.ZERO, random.randi() % 8 * TileSetAtlasSource.TRANSFORM_FLIP_H)
			await ticks(3)
			for mask in [1, 2]:
				for impact in expect_as_the_engine("shape %d, layer %d" % [shape, mask], map.position, 4, {mask = mask}):
					expect_equal(impact.cell, map.local_to_map(map.to_local(impact.position)), "cell")
			map.free()


func test_a_row_of_tiles_is_as_thick_as_it_is_long():
	var map = tile_map([SQUARE])
	var material = wood()
	map.tile_set.set_physics_layer_physics_material(0, material)
	for x in 8:
		map.set_cell(Vector2i(x, -1), 0, Vector2i.ZERO, x * TileSetAtlasSource.TRANSFORM_FLIP_H)
	await ticks(1)
	expect_thickness(at(-5, 0.3), at(9, 0.3), 8 * 0.64)
	expect_equal(across(0.3).surface, material)


func test_tiles_that_change():
	var map = tile_map([SQUARE])
	await ticks(1)
	for x in 2:
		map.set_cell(Vector2i(x, -1), 0, Vector2i.ZERO)
	await ticks(1)
	expect_face_at(0, 0.3)
	map.erase_cell(Vector2i(0, -1))
	await ticks(1)
	expect_face_at(0.64, 0.3)
	map.tile_set.set_physics_layer_collision_layer(0, 4)
	await ticks(1)
	expect_equal([node_across(0.3, 1), node_across(0.3, 4)], [null, map], "after the tile set's layer has changed")
	map.collision_enabled = false
	await ticks(1)
	expect_equal(across(0.3), null)


func test_a_material_in_custom_data():
	var map = tile_map([SQUARE])
	map.tile_set.add_custom_data_layer()
	map.tile_set.set_custom_data_layer_name(0, "deadeye_material")
	map.set_cell(Vector2i(0, -1), 0, Vector2i.ZERO)
	var material = wood()
	map.get_cell_tile_data(Vector2i(0, -1)).set_custom_data("deadeye_material", material)
	expect_equal(across(0.3).surface, material)
	map.get_cell_tile_data(Vector2i(0, -1)).set_custom_data("deadeye_material", "wood")
	world.refresh(map)
	expect_equal(across(0.3).surface, null)
	expect_warning([map.name, "not a DeadeyeMaterial"])


func test_polygons_and_meshes():
	var quad = with(QuadMesh.new(), {size = Vector2(200, 128)})
	var outline = SQUARE.map(func(corner): return corner * Vector2(200, 128) / 64)
	var moved = ELL.map(func(corner): return corner + Vector2(7, 9))
	var all = placements(1)
	for label in all:
		var polygon = make("Polygon", {polygon = backwards(ELL), offset = Vector2(7, 9)})
		for pair in [[polygon, moved], [make("MeshInstance", {mesh = quad}), outline]]:
			var drawn = with(pair[0], {transform = all[label][0]})
			drawn.add_to_group("deadeye_meshes")
			drawn.set_meta("deadeye_material", wood())
			add(drawn)
			var stand_in = add(StaticBody2D.new(), {collision_layer = 2, transform = drawn.transform})
			add(make("CollisionPolygon"), {polygon = pair[1]}, stand_in)
			await ticks(2)
			var impacts = expect_as_the_engine(label, drawn.position, 2, {mask = 1, engine_mask = 2})
			expect(impacts.all(func(impact): return impact.node == drawn))
			stand_in.free()
			expect_thickness(drawn.transform * at(-9, 0.4), drawn.transform * at(9, 0.4), 2 * drawn.transform.x.length(), label)
			drawn.free()
