extends Node
## A bad link between one ENet client and its server, on loopback. It keeps time by physics ticks.

const DELAY = 0.08
const JITTER = 0.02
const LOSS = 0.05

var carried := 0
var lost := 0
var _front := PacketPeerUDP.new()
var _back := PacketPeerUDP.new()
var _random := RandomNumberGenerator.new()
var _now := 0.0
var _waiting := []


## Gives the port for the client to connect to.
func open(server_port, random_seed):
	_random.seed = random_seed
	_front.bind(0, "127.0.0.1")
	_back.bind(0, "127.0.0.1")
	_back.set_dest_address("127.0.0.1", server_port)
	return _front.get_local_port()


func _physics_process(delta):
	_now += delta
	while _front.get_available_packet_count() > 0:
		_hold(_front.get_packet(), _back)
		_front.set_dest_address("127.0.0.1", _front.get_packet_port())
	while _back.get_available_packet_count() > 0:
		_hold(_back.get_packet(), _front)
	for held in _waiting:
		if held.due <= _now:
			held.socket.put_packet(held.bytes)
	_waiting = _waiting.filter(func(held): return held.due > _now)


func _hold(bytes, socket):
	carried += 1
	# A datagram has waited for up to a tick before it is seen here.
	var due = _now + DELAY + JITTER * _random.randf() - get_physics_process_delta_time()
	if _random.randf() < LOSS:
		lost += 1
		# ENet marks a datagram that it would send again, but does so by the wall clock. This does it a round trip later.
		var is_reliable = bytes[0] & 0x80
		if not is_reliable:
			return
		due += 2 * DELAY + JITTER
	_waiting.append({due = due, socket = socket, bytes = bytes})
