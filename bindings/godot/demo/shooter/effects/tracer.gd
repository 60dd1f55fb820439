class_name ShooterTracer
extends Node3D
## The line of a hitscan, which thins out and goes.


func stretch(from: Vector3, to: Vector3) -> void:
	if from.is_equal_approx(to):
		queue_free()
		return
	global_transform = Transform3D(Basis(Quaternion(Vector3.FORWARD, from.direction_to(to))), from)
	scale.z = from.distance_to(to)
	var tween: Tween = create_tween()
	tween.tween_property(self, ^"scale", Vector3(0.1, 0.1, scale.z), 0.08)
	tween.tween_callback(queue_free)
