class_name Arena
extends RefCounted
## A level's triangles and the places of its players' eyes, in metres with y up.

const UNITS_PER_METRE := 32.0
const EYE_HEIGHT := 22.0

var faces := PackedVector3Array()
var eyes := PackedVector3Array()


## The Quake match in that folder, or without it a generated hall.
func _init(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join("quake_dm2.obj")):
		_read_level(folder.path_join("quake_dm2.obj"))
		_read_eyes(folder.path_join("quake_dm2.csv"))
	else:
		print("quake_dm2 was not found, so the level is a generated one.")
		_generate()


func make_body() -> StaticBody3D:
	var shape := ConcavePolygonShape3D.new()
	shape.backface_collision = true
	shape.set_faces(faces)
	var holder := CollisionShape3D.new()
	holder.shape = shape
	var body := StaticBody3D.new()
	body.add_child(holder)
	return body


static func _from_quake(x: String, y: String, z: String) -> Vector3:
	return Vector3(x.to_float(), z.to_float(), -y.to_float()) / UNITS_PER_METRE


func _read_level(path: String) -> void:
	var vertices := PackedVector3Array()
	for line in FileAccess.get_file_as_string(path).split("\n"):
		var words := line.split(" ", false)
		if line.begins_with("v "):
			vertices.append(_from_quake(words[1], words[2], words[3]))
		elif line.begins_with("f "):
			for i in range(2, words.size() - 1):
				for word: String in [words[1], words[i + 1], words[i]]:
					faces.append(vertices[word.to_int() - 1])


func _read_eyes(path: String) -> void:
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var cells := line.split(",")
		if cells[0].is_valid_float():
			eyes.append(_from_quake(cells[3], cells[4], cells[5]) + Vector3.UP * EYE_HEIGHT / UNITS_PER_METRE)


func _generate() -> void:
	var hall := BoxMesh.new()
	hall.size = Vector3(64, 8, 64)
	hall.flip_faces = true
	hall.subdivide_width = 15
	hall.subdivide_depth = 15
	faces = hall.get_faces()
	var pillar := CylinderMesh.new()
	pillar.height = 8.0
	pillar.radial_segments = 16
	for x in range(-24, 25, 8):
		for z in range(-24, 25, 8):
			faces.append_array(Transform3D(Basis.IDENTITY, Vector3(x, 0, z)) * pillar.get_faces())
			eyes.append(Vector3(x + 4, -2.4, z + 4))
