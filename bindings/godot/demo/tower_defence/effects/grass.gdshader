// Squares of lawn, which darken towards the edge of the field.
shader_type spatial;

uniform vec3 light_green : source_color = vec3(0.36, 0.54, 0.31);
uniform vec3 dark_green : source_color = vec3(0.32, 0.5, 0.3);

varying vec2 place;

void vertex() {
	place = VERTEX.xz;
}

void fragment() {
	vec2 square = floor(place / 2.0);
	float shade = fract(sin(dot(square, vec2(12.9, 78.2))) * 437.5);
	ALBEDO = mix(light_green, dark_green, shade) * (1.0 - 0.5 * smoothstep(12.0, 36.0, length(place)));
	SPECULAR = 0.0;
}
