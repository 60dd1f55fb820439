extends Node3D
## Sparks and blasts, from the world's signals. Every peer has them.

const SPARKS: PackedScene = preload("sparks.tscn")
const BLAST: PackedScene = preload("blast.tscn")


func _on_world_hit(impact: DeadeyeImpact3D) -> void:
	_burst(SPARKS, impact.position + impact.normal * 0.05)


func _on_world_exploded(impact: DeadeyeImpact3D, _victims: Array[DeadeyeVictim3D]) -> void:
	_burst(BLAST, impact.position)


func _burst(scene: PackedScene, place: Vector3) -> void:
	var particles: CPUParticles3D = scene.instantiate()
	particles.position = place
	add_child(particles)
	particles.finished.connect(particles.queue_free)
	particles.emitting = true
