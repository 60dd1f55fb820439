// Panels with dark seams, laid out in world space, so that a box of any size needs no UVs.
shader_type spatial;

uniform vec3 color : source_color = vec3(0.5);
uniform vec3 panel_size = vec3(2.0);
uniform float seam_width = 0.02;
uniform float variety = 0.1;

varying vec3 place;
varying vec3 facing;

void vertex() {
	facing = abs(normalize(mat3(MODEL_MATRIX) * NORMAL));
	place = (MODEL_MATRIX * vec4(VERTEX - 0.01 * NORMAL, 1.0)).xyz;
}

void fragment() {
	vec3 cell = place / panel_size;
	vec3 to_seam = (0.5 - abs(fract(cell) - 0.5)) * panel_size + step(0.7, facing);
	vec3 blur = fwidth(place) + seam_width;
	vec3 seam = (1.0 - smoothstep(vec3(0.0), blur, to_seam)) * seam_width / blur;
	float shade = fract(sin(dot(floor(cell), vec3(12.9, 78.2, 37.7))) * 437.5);
	ALBEDO = color * (1.0 - variety * shade) * (1.0 - 0.6 * max(seam.x, max(seam.y, seam.z)));
	ROUGHNESS = 0.85;
}
