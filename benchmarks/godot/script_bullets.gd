class_name ScriptBullets
extends MultiMeshInstance3D
## The baseline: bullets in packed arrays, one reused ray query each, and one buffer for the multimesh.

const FLOATS_PER_INSTANCE := 12
## How far off a wall a bullet is put, so that its next ray does not start behind it.
const SKIN := 0.002

var positions: PackedVector3Array
var velocities: PackedVector3Array
var gravity: Vector3
var restitution: float
var bounces := 0

var _buffer := PackedFloat32Array()
var _query := PhysicsRayQueryParameters3D.new()


func _ready() -> void:
	multimesh = MultiMesh.new()
	multimesh.transform_format = MultiMesh.TRANSFORM_3D
	multimesh.mesh = SphereMesh.new()
	multimesh.instance_count = positions.size()
	_buffer.resize(positions.size() * FLOATS_PER_INSTANCE)
	for at in range(0, _buffer.size(), FLOATS_PER_INSTANCE):
		_buffer[at] = 1.0
		_buffer[at + 5] = 1.0
		_buffer[at + 10] = 1.0


func tick(delta: float) -> void:
	var space := get_world_3d().direct_space_state
	var gained := gravity * delta
	for i in positions.size():
		var velocity := velocities[i] + gained
		var from := positions[i]
		var to := from + velocity * delta
		_query.from = from
		_query.to = to
		var hit := space.intersect_ray(_query)
		if not hit.is_empty():
			var normal: Vector3 = hit[&"normal"]
			var point: Vector3 = hit[&"position"]
			to = point + normal * SKIN
			velocity -= normal * ((1.0 + restitution) * velocity.dot(normal))
			bounces += 1
		positions[i] = to
		velocities[i] = velocity
		var at := i * FLOATS_PER_INSTANCE
		_buffer[at + 3] = to.x
		_buffer[at + 7] = to.y
		_buffer[at + 11] = to.z
	multimesh.buffer = _buffer
