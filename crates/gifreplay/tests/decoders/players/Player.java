import java.awt.image.BufferedImage;
import java.io.BufferedOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.ByteBuffer;
import javax.imageio.ImageIO;
import javax.imageio.metadata.IIOMetadata;
import org.w3c.dom.Element;

/** Plays each GIF with ImageIO, which gives the images and leaves their stacking to its caller. */
class Player {
    public static void main(String[] paths) throws Exception {
        for (String path : paths) {
            try (var rgba = new BufferedOutputStream(new FileOutputStream(path + ".rgba"));
                    var delays = new PrintWriter(path + ".delays")) {
                var reader = ImageIO.getImageReadersByFormatName("gif").next();
                reader.setInput(ImageIO.createImageInputStream(new File(path)));
                reader.addIIOReadWarningListener((source, warning) -> System.err.println(warning));
                var header = reader.getStreamMetadata();
                int width = number(header, "LogicalScreenDescriptor", "logicalScreenWidth");
                int height = number(header, "LogicalScreenDescriptor", "logicalScreenHeight");
                var screen = ByteBuffer.allocate(width * height * 4);
                for (int index = 0, count = reader.getNumImages(true); index < count; index++) {
                    var metadata = reader.getImageMetadata(index);
                    int left = number(metadata, "ImageDescriptor", "imageLeftPosition");
                    int top = number(metadata, "ImageDescriptor", "imageTopPosition");
                    var image = reader.read(index);
                    draw(image, screen, top * width + left, width);
                    rgba.write(screen.array());
                    delays.println(number(metadata, "GraphicControlExtension", "delayTime"));
                    var disposal = text(metadata, "GraphicControlExtension", "disposalMethod");
                    if (disposal.equals("restoreToBackgroundColor")) {
                        for (int y = 0; y < image.getHeight(); y++) {
                            int start = ((top + y) * width + left) * 4;
                            screen.put(start, new byte[image.getWidth() * 4]);
                        }
                    }
                }
            }
        }
    }

    static void draw(BufferedImage image, ByteBuffer screen, int origin, int stride) {
        for (int y = 0; y < image.getHeight(); y++) {
            for (int x = 0; x < image.getWidth(); x++) {
                int argb = image.getRGB(x, y);
                if (argb >>> 24 != 0) {
                    screen.putInt((origin + y * stride + x) * 4, Integer.rotateLeft(argb, 8));
                }
            }
        }
    }

    static int number(IIOMetadata metadata, String block, String field) {
        return Integer.parseInt(text(metadata, block, field));
    }

    static String text(IIOMetadata metadata, String block, String field) {
        var tree = (Element) metadata.getAsTree(metadata.getNativeMetadataFormatName());
        var element = (Element) tree.getElementsByTagName(block).item(0);
        return element.getAttribute(field);
    }
}
