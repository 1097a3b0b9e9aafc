import java.lang.reflect.Field;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Arrays;

/**
 * Runs another main class, with loopback in place of the wildcard address.
 *
 * <p>Beam's servers listen on every interface, whatever --job-host says, and a job server runs any
 * command that it is sent.
 */
public class OnLoopback {
  public static void main(String[] arguments) throws Exception {
    Field implementation = InetAddress.class.getDeclaredField("impl");
    implementation.setAccessible(true);
    Object addresses = implementation.get(null);
    Field wildcard = addresses.getClass().getDeclaredField("anyLocalAddress");
    wildcard.setAccessible(true);
    wildcard.set(addresses, InetAddress.getLoopbackAddress());
    if (!new InetSocketAddress(0).getAddress().isLoopbackAddress()) {
      throw new IllegalStateException("this Java cannot be kept on loopback: use Java 17");
    }
    Object rest = Arrays.copyOfRange(arguments, 1, arguments.length);
    Class.forName(arguments[0]).getMethod("main", String[].class).invoke(null, rest);
  }
}
