extends Node2D
## Deals damage, counts grazes and sets off the bomb. The world flies and draws the bullets, with no node for any of them.
##
## Physics layer 1 is the walls, 2 the player and 3 the boss. Each bullet's collision mask says whose side it is on.

const GRAZE_RADIUS: float = 36.0
const GRAZES_PER_BOMB: int = 100
const BOMB_RADIUS: float = 520.0
const BOMB_SECONDS: float = 0.7

## Those whose bullets can be grazed and bombed.
@export var hostile_weapons: Array[DeadeyeWeapon] = []

var grazes: int = 0
var bombs: int = 3

## The ids of the bullets that were near in the last tick, so that each pass counts once.
var _grazing: PackedInt64Array = []

@onready var _world: DeadeyeWorld2D = $World
@onready var _player: Pilot = $Player
@onready var _boss: Boss = $Boss
@onready var _shockwave: Sprite2D = $Shockwave
@onready var _status: Label = %Status
@onready var _boss_health: ProgressBar = %BossHealth


func _ready() -> void:
	_player.gun.homing_target = _boss


func _physics_process(_delta: float) -> void:
	var near: PackedInt64Array = _hostile_bullets_near(_player.global_position, GRAZE_RADIUS)
	for id: int in near:
		if id not in _grazing:
			grazes += 1
			if grazes % GRAZES_PER_BOMB == 0:
				bombs += 1
	_grazing = near


func _process(_delta: float) -> void:
	_status.text = "Bullets %d     Grazes %d     Bombs %d     Deaths %d" % [_world.projectile_count, grazes, bombs, _player.deaths]
	_boss_health.value = float(_boss.health) / Boss.FULL_HEALTH


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"ui_accept") and bombs > 0 and not _shockwave.visible:
		bombs -= 1
		_shockwave.global_position = _player.global_position
		_shockwave.scale = Vector2.ZERO
		_shockwave.show()
		var tween: Tween = create_tween().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
		tween.tween_method(_sweep, 1.0, BOMB_RADIUS, BOMB_SECONDS)
		tween.tween_callback(_shockwave.hide)


func _sweep(radius: float) -> void:
	_shockwave.scale = Vector2.ONE * 2.0 * radius / _shockwave.texture.get_width()
	for id: int in _hostile_bullets_near(_shockwave.global_position, radius):
		_world.remove_projectile(id)


func _hostile_bullets_near(place: Vector2, radius: float) -> PackedInt64Array:
	var ids: PackedInt64Array = []
	for weapon: DeadeyeWeapon in hostile_weapons:
		ids.append_array(_world.get_projectiles_near(place, radius, weapon.projectile as DeadeyeProjectileType2D))
	return ids


func _on_world_hit(impact: DeadeyeImpact2D) -> void:
	if impact.node == _player:
		_player.hurt()
	elif impact.node == _boss:
		_boss.health -= 1
		if _boss.health == 0:
			get_tree().reload_current_scene.call_deferred()
