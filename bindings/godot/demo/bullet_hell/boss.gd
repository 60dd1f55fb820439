class_name Boss
extends CharacterBody2D
## It only drifts. Its patterns are the weapons of its guns, whose triggers are held down in the scene.

const FULL_HEALTH: int = 1500
const DRIFT: Vector2 = Vector2(90.0, 24.0)

var health: int = FULL_HEALTH

var _time: float = 0.0

@onready var _home: Vector2 = position
@onready var _star: Node2D = $Star


func _physics_process(delta: float) -> void:
	_time += delta
	position = _home + DRIFT * Vector2(sin(_time * 0.25), sin(_time * 0.5))
	_star.rotation = _time
