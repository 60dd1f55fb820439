class_name LevelCase
extends Case
## Tests that are written once for 2D and 3D. They give lengths in metres with y up, and 2D has 100 pixels to each.

const RAYS = 300

var is_3d := true
var metre: float:
	get:
		return 1.0 if is_3d else 100.0
var world
var random := RandomNumberGenerator.new()


func _ready():
	random.seed = 1
	world = add(make("DeadeyeWorld"))


## `kind` is a class's name without its 2D or 3D.
func make(kind, properties = {}):
	return with(ClassDB.instantiate(kind + ("3D" if is_3d else "2D")), properties)


func at(x, y = 0.0, z = 0.0):
	return Vector3(x, y, z) if is_3d else Vector2(x, -y) * metre


func ball(radius = 0.5):
	return make("SphereShape" if is_3d else "CircleShape", {radius = radius * metre})


func box(x = 1.0, y = 1.0, z = 1.0):
	return make("BoxShape" if is_3d else "RectangleShape", {size = at(x, y, z).abs()})


## A convex polygon with the outline of a box, which the add-on keeps as faces.
func hull(x = 1.0, y = 1.0, z = 1.0):
	var points = []
	for depth in [-z, z] if is_3d else [0]:
		points += [at(-x, -y, depth) / 2, at(-x, y, depth) / 2, at(x, y, depth) / 2, at(x, -y, depth) / 2]
	return make("ConvexPolygonShape", {points = points})


## A body with one collision shape, which is its first child.
func body(kind, shape, properties = {}, parent = self):
	var made = make(kind, properties)
	add(make("CollisionShape"), {shape = shape}, made)
	return add(made, {}, parent)


func projectile(properties = {}):
	return with(make("DeadeyeProjectileType", {gravity_scale = 0.0, visible = false}), properties)


func wood():
	return with(DeadeyeMaterial.new(), {penetrable = true, resistance = 1.0})


## What a ray along +x meets at a height, or null.
func across(y = 0.0, mask = 0xFFFFFFFF, rewind = 0.0):
	return world.cast(at(-50, y), at(50, y), 0.0, mask, null, rewind)


func node_across(y = 0.0, mask = 0xFFFFFFFF):
	var impact = across(y, mask)
	return impact.node if impact else null


func expect_face_at(x, y = 0.0, what = ""):
	var impact = across(y)
	expect_near(impact.position if impact else at(1000), at(x, y), 1e-4 * metre, what)


func scattered(reach):
	return at(random.randf_range(-1, 1), random.randf_range(-1, 1), random.randf_range(-1, 1)) * reach


func engine_ray(from, to, mask = 0xFFFFFFFF):
	var query = make("PhysicsRayQueryParameters", {from = from, to = to, collision_mask = mask})
	var space = get_viewport().find_world_3d() if is_3d else get_viewport().find_world_2d()
	return space.direct_space_state.intersect_ray(query)


## Compares seeded rays from outside `reach` with the engine's. Gives the impacts that both agree on. The options are:
## `gap` in metres and `turn` between normals; `mask`; `from_above`; and `engine_mask`, for a stand-in on that layer.
func expect_as_the_engine(what, centre, reach, options = {}):
	var mask = options.get("mask", 0xFFFFFFFF)
	var impacts = []
	var faults = []
	var borderline = 0
	for i in RAYS:
		var from = centre + scattered(1).normalized() * reach * metre * 2
		if options.has("from_above"):
			var up = options.from_above
			from = centre + scattered(reach / 2.0) + up * reach * metre * 2
		var to = from + (centre + scattered(reach / 2.0) - from) * random.randf_range(0.8, 2)
		var ours = world.cast(from, to, 0.0, mask)
		var engine_mask = options.get("engine_mask", mask)
		var fault = difference(ours, engine_ray(from, to, engine_mask), options)
		if fault and is_borderline(ours, from, to, engine_mask, options):
			borderline += 1
		elif fault:
			faults.append("%s from %s to %s" % [fault, from, to])
		elif ours:
			impacts.append(ours)
	expect(faults.is_empty(), "%s: %d rays differ, such as %s" % [what, faults.size(), faults.slice(0, 2)])
	expect(impacts.size() >= RAYS / 20.0, "%s: only %d rays hit" % [what, impacts.size()])
	expect(borderline <= RAYS / 100.0, "%s: %d rays only agree when they are nudged" % [what, borderline])
	return impacts


## The engine's shapes reach some 0.3 mm past their corners. So a ray there may agree with one that is a little aside.
func is_borderline(ours, from, to, mask, options):
	var reach = maxf(options.get("gap", 0.0), 5e-4)
	var wider = options.merged({gap = 2 * reach}, true)
	for axis in [at(reach), at(0, reach), at(0, 0, reach)]:
		for nudge in [axis, -axis]:
			if not difference(ours, engine_ray(from + nudge, to + nudge, mask), wider):
				return true
	return false


func difference(ours, theirs, options):
	if ours == null or theirs.is_empty():
		return "" if ours == null and theirs.is_empty() else "only %s hit" % ("ours" if ours else "the engine's")
	# Across the surface, since a ray that grazes it magnifies any rounding along it.
	if absf((ours.position - theirs.position).dot(theirs.normal)) > options.get("gap", 1e-4) * metre:
		return "position %s against %s" % [ours.position, theirs.position]
	if ours.normal.distance_to(theirs.normal) > options.get("turn", 2e-3):
		return "normal %s against %s" % [ours.normal, theirs.normal]
	if options.has("engine_mask"):
		return ""
	var part = theirs.collider
	if part.has_method("shape_find_owner"):
		part = part.shape_owner_get_owner(part.shape_find_owner(theirs.shape))
	return "" if ours.node == theirs.collider and ours.part == part else "part %s against %s" % [ours.part, part]


## Finds by shots, to 2 mm, that getting through all of a resistance of 1 between two points costs a thickness.
func expect_thickness(from, to, thickness, what = ""):
	for spare in [-0.002, 0.002]:
		var impacts = world.hitscan(projectile({penetration = (thickness + spare) * metre}), from, to)
		var is_stopped = impacts.any(func(impact): return impact.kind == Deadeye.IMPACT_WALL)
		expect_equal(is_stopped, spare < 0, "%s stops a shot with %s to spare" % [what, spare])
