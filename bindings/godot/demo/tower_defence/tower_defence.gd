extends Node3D
## Sends enemies down the road, and builds towers where the player clicks. The towers aim and fire by themselves.

const ENEMY: PackedScene = preload("enemy.tscn")
const ENEMIES_PER_WAVE: int = 12
const BOUNTY: int = 5
const START_LIVES: int = 20
## Metres that a tower keeps from the middle of the road, from walls and from other towers.
const CLEARANCE: float = 2.2
const WALL_LAYER: int = 1

## In the order of the shop's buttons.
@export var tower_scenes: Array[PackedScene] = []

var gold: int = 120
var lives: int = START_LIVES
var kills: int = 0

var _spawned: int = 0
var _chosen: int = 0

@onready var _world: DeadeyeWorld3D = $World
@onready var _camera: Camera3D = $Camera
@onready var _road: Path3D = $Road
@onready var _towers: Node3D = $Towers
@onready var _cursor: Node3D = $Cursor
@onready var _status: Label = %Status


func _ready() -> void:
	for index: int in tower_scenes.size():
		var sample: Tower = tower_scenes[index].instantiate()
		var button: Button = %Shop.get_child(index)
		button.text += "  %d" % sample.cost
		button.pressed.connect(func() -> void: _chosen = index)
		sample.free()


func _process(_delta: float) -> void:
	_status.text = "Wave %d     Gold %d     Lives %d     Kills %d" % [_wave(), gold, lives, kills]


func _unhandled_input(event: InputEvent) -> void:
	var mouse: InputEventMouse = event as InputEventMouse
	if mouse == null:
		return
	# Unlike the engine's own queries, a cast may be made outside the physics frame.
	var from: Vector3 = _camera.project_ray_origin(mouse.position)
	var to: Vector3 = from + _camera.project_ray_normal(mouse.position) * 200.0
	var impact: DeadeyeImpact3D = _world.cast(from, to, 0.0, WALL_LAYER)
	_cursor.visible = impact != null and impact.node == $Ground and _has_room(impact.position)
	if not _cursor.visible:
		return
	_cursor.position = impact.position
	var click: InputEventMouseButton = event as InputEventMouseButton
	if click != null and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		_build(impact.position)


func _has_room(place: Vector3) -> bool:
	if _road.curve.get_closest_point(place).distance_to(place) < CLEARANCE:
		return false
	for tower: Tower in _towers.get_children():
		if tower.position.distance_to(place) < CLEARANCE:
			return false
	# A ball as wide as a tower is let down on the place, and must meet no wall on the way.
	var radius: float = CLEARANCE / 2.0
	return _world.cast(place + Vector3.UP * 10.0, place + Vector3.UP * (radius + 0.1), radius, WALL_LAYER) == null


func _build(place: Vector3) -> void:
	var tower: Tower = tower_scenes[_chosen].instantiate()
	if tower.cost > gold:
		tower.free()
		return
	gold -= tower.cost
	tower.position = place
	_towers.add_child(tower)


func _wave() -> int:
	return 1 + floori(float(_spawned) / ENEMIES_PER_WAVE)


func _on_spawn_timer_timeout() -> void:
	var enemy: Enemy = ENEMY.instantiate()
	enemy.full_health *= 1.0 + 0.25 * (_wave() - 1)
	enemy.died.connect(_on_enemy_died)
	enemy.arrived.connect(_on_enemy_arrived)
	_road.add_child(enemy)
	_spawned += 1


func _on_enemy_died() -> void:
	gold += BOUNTY
	kills += 1


func _on_enemy_arrived() -> void:
	lives -= 1
	if lives == 0:
		get_tree().reload_current_scene.call_deferred()
