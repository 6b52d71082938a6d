import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/** A resource manager and one node manager, set up by the yarn-site.xml on the class path. */
public class MiniYarn {
    public static void main(String[] arguments) {
        try {
            MiniYARNCluster cluster = new MiniYARNCluster("yarn", 1, 1, 1);
            cluster.init(new YarnConfiguration());
            cluster.start();
            System.out.println("YARN is ready");
            Thread.currentThread().join();
        } catch (Throwable error) {
            error.printStackTrace();
            System.exit(1); // Hadoop's threads would keep the process alive.
        }
    }
}
