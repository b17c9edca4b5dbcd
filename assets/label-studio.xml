<View>
  <Labels name="term" toName="text">
    <Label value="Aspect" background="#1f77b4"/>
    <Label value="Opinion" background="#ff7f0e"/>
    <Label value="Implicit" background="#999999"/>
  </Labels>
  <Text name="text" value="$text"/>
  <Choices name="sentiment" toName="text" perRegion="true" showInline="true">
    <Choice value="positive"/> <Choice value="neutral"/> <Choice value="negative"/>
  </Choices>
  <Choices name="category" toName="text" perRegion="true" showInline="true">
    <Choice value="OVERALL"/> <Choice value="QUALITY"/> <Choice value="PERFORMANCE"/>
    <Choice value="RELIABILITY"/> <Choice value="EASE"/> <Choice value="FEATURES"/>
    <Choice value="DESIGN"/> <Choice value="COMFORT"/> <Choice value="CLEANLINESS"/>
    <Choice value="PRICE"/> <Choice value="BILLING"/> <Choice value="SERVICE"/>
    <Choice value="WAITING"/> <Choice value="DELIVERY"/> <Choice value="SAFETY"/>
    <Choice value="LOCATION"/>
  </Choices>
</View>
