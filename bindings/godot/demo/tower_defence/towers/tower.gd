class_name Tower
extends DeadeyeTurret3D
## The turret picks an enemy, leads it and fires. All that is left for a script is to deal the damage.

const BLAST: PackedScene = preload("../effects/blast.tscn")
const SPARK_RADIUS: float = 0.35

@export var cost: int = 50
## Of a direct hit, or at the centre of a blast.
@export var damage: float = 1.0


func _on_gun_hit(impact: DeadeyeImpact3D) -> void:
	_show_blast(impact.position, SPARK_RADIUS)
	_hurt(impact.node, damage)


func _on_gun_exploded(impact: DeadeyeImpact3D, victims: Array[DeadeyeVictim3D]) -> void:
	_show_blast(impact.position, impact.projectile_type.blast_radius)
	for victim: DeadeyeVictim3D in victims:
		_hurt(victim.node, damage * victim.strength)


func _hurt(node: Node3D, amount: float) -> void:
	var enemy: Enemy = node as Enemy
	if enemy != null:
		enemy.hurt(amount)


func _show_blast(place: Vector3, radius: float) -> void:
	var blast: Blast = BLAST.instantiate()
	add_child(blast)
	blast.global_position = place
	blast.grow_to(radius)
