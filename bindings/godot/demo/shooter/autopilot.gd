class_name ShooterAutopilot
extends Node
## Plays its parent by itself: it strafes, fires at the nearest enemy, and throws grenades.

const CHEST := Vector3(0, 1.2, 0)
const GOOD_DISTANCE: float = 7.0

var _time: float = 0.0

@onready var _player: ShooterPlayer = get_parent()


func _physics_process(delta: float) -> void:
	_time += delta
	var enemy: ShooterFighter = _player.nearest_enemy()
	_player.wants_to_fire = enemy != null
	_player.wants_to_throw = fmod(_time, 1.6) < 1.0
	if enemy:
		var to_enemy: Vector3 = enemy.position + CHEST - _player.head.global_position
		_player.face(to_enemy)
		_player.stride = Vector2(sin(_time), GOOD_DISTANCE - to_enemy.length()).limit_length()
