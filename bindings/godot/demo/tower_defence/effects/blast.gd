class_name Blast
extends MeshInstance3D
## A ball of fire that swells, fades and frees itself.

const SECONDS: float = 0.4


func grow_to(radius: float) -> void:
	scale = Vector3.ONE * radius * 0.2
	var tween: Tween = create_tween().set_parallel()
	tween.tween_property(self, ^"scale", Vector3.ONE * radius, SECONDS).set_trans(Tween.TRANS_QUART).set_ease(Tween.EASE_OUT)
	tween.tween_property(material_override, ^"albedo_color:a", 0.0, SECONDS)
	tween.finished.connect(queue_free)
