class_name Enemy
extends PathFollow3D
## Its hit box makes it a target, with no physics body. Turrets lead a path follower round the bends of its path.

signal died
signal arrived

@export var speed: float = 3.5
@export var full_health: float = 60.0

@onready var _health: float = full_health
@onready var _health_bar: Node3D = $HealthBar


func _physics_process(delta: float) -> void:
	progress += speed * delta
	if progress_ratio >= 1.0:
		arrived.emit()
		queue_free()


func hurt(damage: float) -> void:
	if is_queued_for_deletion():
		return
	_health -= damage
	if _health > 0.0:
		_health_bar.scale.x = _health / full_health
	else:
		died.emit()
		queue_free()
