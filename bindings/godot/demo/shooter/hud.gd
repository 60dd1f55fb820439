class_name ShooterHud
extends CanvasLayer
## The lobby's buttons, and the own player's crosshair, health and ammunition.

signal host_pressed
signal join_pressed(address: String)
signal lag_changed(milliseconds: float)

var _player: ShooterPlayer

@onready var _lobby: Control = $Lobby
@onready var _playing: Control = $Playing
@onready var _message: Label = %Message
@onready var _address: LineEdit = %Address
@onready var _health: ProgressBar = %Health
@onready var _score: Label = %Score
@onready var _ammo: Label = %Ammo
@onready var _marker: Node2D = %Marker
@onready var _wound: ColorRect = %Wound
@onready var _lag: HSlider = %Lag
@onready var _lag_label: Label = %LagLabel


func _process(delta: float) -> void:
	_marker.modulate.a = move_toward(_marker.modulate.a, 0.0, 4.0 * delta)
	if not is_instance_valid(_player):
		return
	_wound.color.a = move_toward(_wound.color.a, 0.0, delta)
	if _player.health < _health.value or not _player.is_alive():
		_wound.color.a = 0.3
	_health.value = _player.health
	_score.text = "Score %d" % _player.score
	_ammo.text = "Reloading" if _player.gun.is_reloading() else "%d / %d" % [
			_player.gun.loaded, _player.gun.weapon.magazine]


func show_lobby(message: String) -> void:
	_message.text = message
	_lobby.show()
	_playing.hide()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func follow(player: ShooterPlayer) -> void:
	_player = player
	_lobby.hide()
	_playing.show()


func mark_hit(is_head_shot: bool) -> void:
	_marker.modulate = Color.ORANGE_RED if is_head_shot else Color.WHITE


func set_lag(milliseconds: float) -> void:
	_lag.value = milliseconds


func _on_host_pressed() -> void:
	host_pressed.emit()


func _on_join_pressed() -> void:
	join_pressed.emit(_address.text)


func _on_lag_value_changed(milliseconds: float) -> void:
	_lag_label.text = "Added lag: %d ms" % milliseconds
	lag_changed.emit(milliseconds)
