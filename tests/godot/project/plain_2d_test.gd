extends "plain_3d_test.gd"


func _init():
	is_3d = false
