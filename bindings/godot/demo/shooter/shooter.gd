extends Node3D
## A small networked shooter. The DeadeyeNetwork3D node starts by itself once there is a peer, so
## this script only connects and spawns fighters. See fighter.gd for the damage.
##
## User arguments: --host, --join[=ADDRESS], --bind=ADDRESS, --port=N, --lag=MS, --autoplay and
## --seconds=N.

const PLAYER: PackedScene = preload("player.tscn")
const BOT: PackedScene = preload("bot.tscn")
const BOT_COUNT: int = 5

var _options: Dictionary[String, String] = {"bind": "*", "port": "7777"}
var _confirmed_hits: int = 0
var _explosions: int = 0
var _refused_shots: int = 0

@onready var _world: DeadeyeWorld3D = $World
@onready var _network: DeadeyeNetwork3D = $Network
@onready var _fighters: Node3D = $Fighters
@onready var _hud: ShooterHud = $Hud


func _ready() -> void:
	multiplayer.peer_connected.connect(_add_player)
	multiplayer.peer_disconnected.connect(_remove_player)
	multiplayer.connection_failed.connect(_leave.bind("Nobody answered."), CONNECT_DEFERRED)
	multiplayer.server_disconnected.connect(_leave.bind("The host has left."), CONNECT_DEFERRED)
	_world.tree_exiting.connect(_world.clear)

	for argument: String in OS.get_cmdline_user_args():
		var parts: PackedStringArray = argument.trim_prefix("--").split("=")
		_options[parts[0]] = parts[1] if parts.size() > 1 else ""
	if "autoplay" in _options:
		seed(1)
	if "lag" in _options:
		_hud.set_lag(_options["lag"].to_float())
	if "host" in _options:
		host()
	elif "join" in _options:
		join(_options["join"] if _options["join"] else "127.0.0.1")


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	Input.mouse_mode = Input.MOUSE_MODE_VISIBLE


func host() -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(_options["bind"])
	if peer.create_server(_options["port"].to_int()) != OK:
		_leave("Port %s is in use." % _options["port"])
		return
	multiplayer.multiplayer_peer = peer
	print("Hosting on port %d" % peer.host.get_local_port())
	_add_player(multiplayer.get_unique_id())
	for index: int in BOT_COUNT:
		_spawn(BOT, "Bot%d" % index)


func join(address: String) -> void:
	var peer := ENetMultiplayerPeer.new()
	if peer.create_client(address, _options["port"].to_int()) != OK:
		_leave("%s cannot be reached." % address)
		return
	multiplayer.multiplayer_peer = peer
	_hud.show_lobby("Connecting...")


func _leave(reason: String) -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()
	for fighter: Node in _fighters.get_children():
		fighter.queue_free()
	_hud.show_lobby(reason)
	if "autoplay" in _options:
		_quit()


func _add_player(peer_id: int) -> void:
	if multiplayer.is_server():
		_spawn(PLAYER, str(peer_id))


func _remove_player(peer_id: int) -> void:
	if not multiplayer.is_server():
		return
	_fighters.get_node(str(peer_id)).queue_free()
	if "autoplay" in _options and multiplayer.get_peers().is_empty():
		_quit()


## The MultiplayerSpawner then adds it on every client, at the same path.
func _spawn(scene: PackedScene, fighter_name: String) -> void:
	var fighter: ShooterFighter = scene.instantiate()
	fighter.name = fighter_name
	_fighters.add_child(fighter)
	fighter.respawn()
	_on_fighter_spawned(fighter)


func _quit() -> void:
	print("Confirmed hits: %d. Explosions: %d. Refused shots: %d." % [
			_confirmed_hits, _explosions, _refused_shots])
	get_tree().quit()


func _on_fighter_spawned(fighter: Node) -> void:
	var player := fighter as ShooterPlayer
	if not player or not player.is_own():
		return
	_hud.follow(player)
	if "autoplay" in _options:
		player.add_child(ShooterAutopilot.new())
	if "seconds" in _options:
		get_tree().create_timer(_options["seconds"].to_float(), true, true).timeout.connect(_quit)


func _on_lag_changed(milliseconds: float) -> void:
	_network.simulated_delay = milliseconds / 1000.0
	_network.simulated_jitter = _network.simulated_delay / 4.0
	_network.simulated_loss = 0.05 if milliseconds > 0.0 else 0.0


func _on_world_hit(impact: DeadeyeImpact3D) -> void:
	# The host's own hits need no confirming.
	var player := impact.shooter as ShooterPlayer
	if multiplayer.is_server() and player and player.is_own() and not impact.is_wall:
		_on_hit_confirmed(impact)


func _on_hit_confirmed(impact: DeadeyeImpact3D) -> void:
	_confirmed_hits += 1
	_hud.mark_hit(ShooterFighter.is_head_shot(impact))


func _on_world_exploded(_impact: DeadeyeImpact3D, _victims: Array[DeadeyeVictim3D]) -> void:
	_explosions += 1


func _on_shot_refused(_gun: DeadeyeGun3D, _shot_number: int, _reason: int) -> void:
	_refused_shots += 1
