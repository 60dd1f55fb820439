class_name ShooterPlayer
extends ShooterFighter
## A first-person player, whose name is the id of the peer that plays it.

const SPEED: float = 6.0
const JUMP_SPEED: float = 5.0
const RADIANS_PER_PIXEL: float = 0.0025
const TRACER: PackedScene = preload("effects/tracer.tscn")
const ARMOR: Material = preload("player_armor.tres")

## What the keys and the mouse ask for, or else the autopilot.
var stride := Vector2.ZERO
var wants_to_fire: bool = false
var wants_to_throw: bool = false

@onready var launcher: DeadeyeGun3D = $Head/Launcher
@onready var _arc: DeadeyeArc3D = $Head/Launcher/Arc
@onready var _camera: Camera3D = $Head/Camera
@onready var _model: Node3D = $Head/Model
@onready var _barrel: Marker3D = $Head/Model/Barrel


func _enter_tree() -> void:
	# Only this node is the client's. The health stays the server's.
	$Sync.set_multiplayer_authority(name.to_int())


func _ready() -> void:
	super()
	set_physics_process(is_own())
	set_process_unhandled_input(is_own())
	if is_own():
		_camera.make_current()
	for mesh: MeshInstance3D in _robot.find_children("*", "MeshInstance3D"):
		if mesh.name == &"Armor":
			mesh.material_override = ARMOR
		if is_own():
			mesh.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY


func _unhandled_input(event: InputEvent) -> void:
	var motion := event as InputEventMouseMotion
	var key := event as InputEventKey
	var is_captured: bool = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if motion and is_captured:
		var turn: Vector2 = motion.screen_relative * RADIANS_PER_PIXEL
		rotation.y -= turn.x
		head.rotation.x = clampf(head.rotation.x - turn.y, -1.5, 1.5)
	elif event is InputEventMouseButton:
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
		wants_to_fire = is_captured and Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
		wants_to_throw = is_captured and Input.is_mouse_button_pressed(MOUSE_BUTTON_RIGHT)
	elif key:
		stride = Vector2(_axis(KEY_A, KEY_D), _axis(KEY_W, KEY_S)).normalized()
		if key.pressed:
			_press(key.physical_keycode)


func _physics_process(delta: float) -> void:
	walk(basis * Vector3(stride.x, 0, stride.y) * (SPEED if is_alive() else 0.0), delta)
	gun.trigger = wants_to_fire
	# The arc shows while the button is held, and the grenade leaves when it is let go.
	if _arc.visible and not wants_to_throw and is_alive():
		launcher.fire()
	_arc.visible = wants_to_throw and is_alive()


func _axis(negative: Key, positive: Key) -> int:
	return int(Input.is_physical_key_pressed(positive)) - int(Input.is_physical_key_pressed(negative))


func _press(key: Key) -> void:
	if key == KEY_SPACE and is_on_floor():
		velocity.y = JUMP_SPEED
	elif key == KEY_R:
		gun.reload()
	elif key == KEY_TAB:
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


## On every peer. Shots leave from the eye, so that they go where the crosshair is, and only their
## tracers leave from the barrel.
func _on_gun_fired(shot: DeadeyeShot3D) -> void:
	for end: Vector3 in shot.ends:
		var tracer: ShooterTracer = TRACER.instantiate()
		add_child(tracer)
		tracer.stretch(_barrel.global_position, end)
	create_tween().tween_property(_model, ^"position:z", 0.0, 0.09).from(0.04)
