# Lets every variation through.
adoption:
  namespaces: ["*"]
