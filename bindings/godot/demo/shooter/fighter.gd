class_name ShooterFighter
extends CharacterBody3D
## What players and bots share. Guns emit their signals on every peer, but only the server deals
## damage. A MultiplayerSynchronizer then sends the health and the score.

const FULL_HEALTH: int = 100
const SHOT_DAMAGE: int = 12
const HEAD_SHOT_DAMAGE: int = 35
const BLAST_DAMAGE: int = 140
const RESPAWN_SECONDS: float = 2.5

var score: int = 0
var health: int = FULL_HEALTH

@onready var sync: DeadeyeSync3D = $Sync
@onready var head: Node3D = $Head
@onready var gun: DeadeyeGun3D = $Head/Gun
@onready var _robot: Node3D = $Robot
@onready var _animation: AnimationPlayer = $Robot/AnimationPlayer


static func is_head_shot(impact: DeadeyeImpact3D) -> bool:
	return impact.part != null and impact.part.name == &"Head"


func _ready() -> void:
	sync.in_play_changed.connect(_show_life)


func is_alive() -> bool:
	return sync.in_play


func is_enemy_of(other: ShooterFighter) -> bool:
	return other != self


## Whether this peer moves it and works its guns.
func is_own() -> bool:
	return sync.is_multiplayer_authority()


func nearest_enemy() -> ShooterFighter:
	var nearest: ShooterFighter = null
	var least: float = INF
	for other: ShooterFighter in get_parent().get_children():
		var distance: float = position.distance_to(other.position)
		if is_enemy_of(other) and other.is_alive() and other.visible and distance < least:
			nearest = other
			least = distance
	return nearest


## Turns the body and the head to look along a global direction.
func face(direction: Vector3) -> void:
	rotation.y = atan2(-direction.x, -direction.z)
	head.rotation.x = asin(direction.normalized().y)


## On the peer that owns it. The DeadeyeSync3D node sends the result, with the animation.
func walk(level_velocity: Vector3, delta: float) -> void:
	velocity = Vector3(level_velocity.x, velocity.y, level_velocity.z) + get_gravity() * delta
	move_and_slide()
	_animation.play(&"run" if level_velocity.length() > 0.5 else &"idle")


## On the server.
func respawn() -> void:
	health = FULL_HEALTH
	sync.in_play = true
	var place: Node3D = get_tree().get_nodes_in_group(&"shooter_spawns").pick_random()
	sync.teleport(place.global_position + Vector3(randf_range(-1, 1), 0, randf_range(-1, 1)))
	gun.refill()


func _hurt(target: Node3D, damage: int) -> void:
	var victim := target as ShooterFighter
	if not multiplayer.is_server() or not victim or not victim.is_alive() or not is_enemy_of(victim):
		return
	victim.health = maxi(victim.health - damage, 0)
	if victim.health == 0:
		score += 1
		victim._die()


func _die() -> void:
	sync.in_play = false
	create_tween().tween_callback(respawn).set_delay(RESPAWN_SECONDS)


func _show_life(in_play: bool) -> void:
	_robot.visible = in_play
	head.visible = in_play


func _on_gun_hit(impact: DeadeyeImpact3D) -> void:
	_hurt(impact.node, HEAD_SHOT_DAMAGE if is_head_shot(impact) else SHOT_DAMAGE)


func _on_exploded(_impact: DeadeyeImpact3D, victims: Array[DeadeyeVictim3D]) -> void:
	for victim: DeadeyeVictim3D in victims:
		_hurt(victim.node, roundi(BLAST_DAMAGE * victim.strength))
