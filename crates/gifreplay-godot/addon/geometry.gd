extends RefCounted
# Sizes in real pixels, whatever the stretch mode.


# The size at which a viewport is drawn.
static func pixel_size(viewport: Viewport) -> Vector2i:
	if viewport is SubViewport:
		return (viewport as SubViewport).size
	var size := viewport.get_stretch_transform().basis_xform(viewport.get_visible_rect().size)
	return Vector2i(size.round()).maxi(1)


# The part of a window that shows the game: all but the black bars.
static func screen_rect(window: Window) -> Rect2:
	var to_screen := window.get_final_transform() * window.global_canvas_transform.affine_inverse()
	var rect := to_screen * Rect2(Vector2.ZERO, window.get_visible_rect().size)
	return Rect2(rect.position.round(), rect.size.round())
