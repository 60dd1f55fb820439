class_name Pilot
extends CharacterBody2D
## Its hull stops at walls. Bullets meet only the much smaller hit box, as a body that has one is hit on that alone.

const SPEED: float = 260.0
const SLOW_SPEED: float = 110.0
const SAFE_SECONDS: float = 1.5

var deaths: int = 0

@onready var gun: DeadeyeGun2D = $Gun
@onready var _core: DeadeyeHitBox2D = $Core


func _physics_process(_delta: float) -> void:
	var speed: float = SLOW_SPEED if Input.is_key_pressed(KEY_SHIFT) else SPEED
	velocity = Input.get_vector(&"ui_left", &"ui_right", &"ui_up", &"ui_down") * speed
	move_and_slide()


## Counts a death, and lets bullets pass through for a while.
func hurt() -> void:
	if _core.disabled:
		return
	deaths += 1
	_core.disabled = true
	modulate = Color(1.0, 0.4, 0.4, 0.6)
	var tween: Tween = create_tween()
	tween.tween_property(self, ^"modulate", Color.WHITE, SAFE_SECONDS)
	tween.tween_callback(func() -> void: _core.disabled = false)
