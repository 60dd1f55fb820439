// Narrows a round texture towards +X, which is the way that a bullet flies.
shader_type canvas_item;

varying vec4 tint;

void vertex() {
	tint = COLOR;
}

void fragment() {
	float width = mix(1.5, 0.2, UV.x);
	COLOR = tint * texture(TEXTURE, vec2(UV.x, 0.5 + (UV.y - 0.5) / width));
}
