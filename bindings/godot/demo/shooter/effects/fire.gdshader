// A ball of a particle's colour, which is hotter in the middle and fades at the rim.
shader_type spatial;
render_mode unshaded;

void fragment() {
	float middle = max(dot(NORMAL, VIEW), 0.0);
	ALBEDO = COLOR.rgb * (0.75 + 0.7 * pow(middle, 4.0));
	ALPHA = 0.9 * smoothstep(0.2, 0.9, middle) * smoothstep(0.3, 2.0, length(VERTEX));
}
