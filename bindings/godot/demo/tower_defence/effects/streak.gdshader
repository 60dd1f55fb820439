// Draws a ball out into a comet. A projectile flies along -Z, and INSTANCE_CUSTOM.x is its age in seconds.
shader_type spatial;
render_mode unshaded;

uniform vec3 color : source_color;
uniform float tail = 1.0;

varying float behind;

void vertex() {
	behind = max(normalize(VERTEX).z, 0.0);
	// The tail grows at first, so that it does not poke out of the back of the gun.
	VERTEX.z += pow(behind, 4.0) * tail * min(INSTANCE_CUSTOM.x * 10.0, 1.0);
}

void fragment() {
	ALBEDO = mix(vec3(1.0), color, smoothstep(-0.3, 0.6, behind));
}
