class_name ShooterBot
extends ShooterFighter
## Runs about on the server, and fires slow bolts at where the nearest player will be.

const SPEED: float = 4.0
const ROAMING_RADIUS: float = 11.0

var _goal := Vector3.ZERO


func _ready() -> void:
	super()
	set_physics_process(is_own())


func _physics_process(delta: float) -> void:
	gun.trigger = false
	if not is_alive():
		return
	if is_on_wall() or position.distance_to(_goal) < 1.0:
		_goal = Vector3(randf_range(-1, 1), 0, randf_range(-1, 1)) * ROAMING_RADIUS
	walk(position.direction_to(_goal) * SPEED, delta)

	var enemy: ShooterFighter = nearest_enemy()
	if not enemy:
		return
	var aim: DeadeyeAim3D = gun.aim_at(enemy.position + Vector3.UP, enemy.sync.velocity)
	face(aim.direction if aim.hits else _goal - position)
	gun.trigger = aim.hits


func is_enemy_of(other: ShooterFighter) -> bool:
	return other is not ShooterBot
